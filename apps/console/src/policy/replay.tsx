import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import type { ReactElement, ReactNode } from 'react';
import { useHeadline } from '../activity/headline';
import { api, http, NOT_LIVE, type Schemas } from '../api/client';
import { useFormat } from '../i18n/format';
import { Badge, type Tone } from '../ui/badge';
import { Notice } from '../ui/notice';
import { Loaded } from '../ui/states';
import type { Change, Policy } from './policy';
import { useReplayWords } from './replay-words';

type Result = Schemas['PolicyReplay'];
type Write = Schemas['ReplayedWrite'];
type List = Result['unasked'];

const TYPING_PAUSE_MS = 350;
const DAY = { day: 'numeric', month: 'short' } as const;
const TONES: Partial<Record<Write['inFact'], Tone>> = { rejected: 'danger', edited: 'warning' };

function WriteLine({ write }: { readonly write: Write }): ReactElement {
  const words = useReplayWords();
  const format = useFormat();
  const [what, where] = useHeadline(write.tool, write);
  return (
    <li className="flex items-start gap-3 py-1.5 text-[0.8125rem]">
      <span className="min-w-0 flex-1">
        <span className="mr-1 font-medium">{what}</span>{' '}
        <span className="text-muted max-sm:block">{where}</span>
      </span>
      <span className="flex shrink-0 items-center gap-x-3 max-sm:flex-col-reverse max-sm:items-end">
        <time dateTime={write.at} className="text-xs text-muted">
          {format.dateTime(write.at, DAY)}
        </time>
        <Badge tone={TONES[write.inFact]}>{words.inFact[write.inFact]}</Badge>
      </span>
    </li>
  );
}

function Writes({ list, label }: { list: List; label: string }): ReactElement {
  const words = useReplayWords();
  return (
    <>
      <ul tabIndex={0} aria-label={label} className="max-h-44 divide-y overflow-y-auto">
        {list.items.map((write) => (
          <WriteLine key={write.id} write={write} />
        ))}
      </ul>
      {list.count > list.items.length && (
        <p className="text-xs text-muted">{words.newest(list.items.length)}</p>
      )}
    </>
  );
}

function Folded({ list, label }: { list: List; label: string }): ReactNode {
  const format = useFormat();
  if (list.count === 0) return null;
  return (
    <details>
      <summary className="font-medium">
        {label}: {format.number(list.count)}
      </summary>
      <Writes list={list} label={label} />
    </details>
  );
}

function Findings({ result }: { readonly result: Result }): ReactElement {
  const words = useReplayWords();
  const format = useFormat();
  const { saved, objected, wouldAsk, askedInFact } = result;
  if (result.writes === 0) return <p className="text-muted">{words.nothing}</p>;
  return (
    <>
      {objected.count > 0 && (
        <Notice tone="warning" title={words.objected(objected.count)}>
          <Writes list={objected} label={words.objected(objected.count)} />
        </Notice>
      )}
      <div role="status">
        <p className="text-base font-semibold">
          {saved === 0 ? words.same : (saved > 0 ? words.fewer : words.more)(Math.abs(saved))}
        </p>
        <p className="text-muted">
          {saved !== 0 && words.asked(words.times(wouldAsk), format.number(askedInFact))}{' '}
          {result.isPartial && words.partial(format.dateTime(result.since, DAY))}
        </p>
      </div>
      <Folded list={result.unasked} label={words.unasked} />
      <Folded list={result.twoApprovers} label={words.twoApprovers} />
    </>
  );
}

async function replayOf(
  body: Policy | undefined,
  signal: AbortSignal,
): Promise<Result | undefined> {
  // The next keystroke aborts it.
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
  signal.throwIfAborted();
  return body && (await http.POST('/v1/policy/replay', { body, signal })).data;
}

/** What the policy would have done, with a change that is not saved yet. */
export function Replay({ change }: { readonly change: Change }): ReactElement {
  const words = useReplayWords();
  const { data: current } = api.useQuery('get', '/v1/policy');
  const draft = current && { ...current, ...change(current) };
  const query = useQuery({
    queryKey: ['policy-replay', draft],
    queryFn: ({ signal }) => replayOf(draft, signal),
    enabled: draft !== undefined,
    placeholderData: keepPreviousData,
    ...NOT_LIVE,
    gcTime: 0,
  });
  return (
    <section
      aria-busy={query.isFetching}
      className={clsx(
        'flex flex-col gap-3 rounded-xl border p-4',
        query.isPlaceholderData && 'animate-pulse',
      )}
    >
      <h3 className="text-[0.8125rem] font-medium text-muted">{words.title}</h3>
      <Loaded query={query}>{(result) => result && <Findings result={result} />}</Loaded>
    </section>
  );
}
