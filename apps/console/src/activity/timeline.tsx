import { clsx } from 'clsx';
import { type ReactElement, useState } from 'react';
import { api, type Schemas } from '../api/client';
import { useFormat } from '../i18n/format';
import { useServerText } from '../server-text';
import { Button } from '../ui/button';
import { Loaded } from '../ui/states';
import { useActorName } from './actor-name';
import { useStepWords } from './step-words';

type Step = Schemas['ApprovalStep'];

// A write that a platform keeps putting off has a step for every try.
const SHOWN_AT_EACH_END = 5;
const TO_THE_SECOND = {
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: '2-digit',
  second: '2-digit',
} as const;

function dotOf({ type, status, code }: Step): string {
  if (status === 'failed' || status === 'unknown') return 'bg-danger';
  if (type === 'revert_failed') return 'bg-danger';
  if (status === 'stale' || code === 'partly_applied') return 'bg-warning';
  if (type === 'deferred' || type === 'unconfirmed') return 'bg-warning';
  return status === 'succeeded' ? 'bg-brand' : 'bg-line-strong';
}

function StepLine({
  step,
  isLast,
}: {
  readonly step: Step;
  readonly isLast: boolean;
}): ReactElement {
  const words = useStepWords();
  const format = useFormat();
  const nameOf = useActorName();
  const say = useServerText();
  const { type, status, code, actor, version = 1, message, nextTryAt } = step;
  const ending = code === 'partly_applied' ? words.partly : status && words.endings[status];
  const about = [actor.kind !== 'system' && nameOf(actor), version > 1 && words.version(version)];
  const detail = step.note ?? (message && say(message, code ? { code } : step.messageCode));

  return (
    <li className="relative pb-3 pl-5 last:pb-0">
      {!isLast && <span className="absolute top-3 -bottom-2 left-[3.5px] w-px bg-line" />}
      <span className={clsx('absolute top-1.5 left-0 size-2 rounded-full', dotOf(step))} />
      <div className="flex items-baseline justify-between gap-x-3">
        <p className="min-w-0">
          <span className="mr-1 font-medium">{ending ?? words.steps[type]}</span>{' '}
          <span className="text-muted">{about.filter(Boolean).join(' · ')}</span>
        </p>
        <time dateTime={step.at} className="shrink-0 text-xs text-muted tabular-nums">
          {format.dateTime(step.at, TO_THE_SECOND)}
        </time>
      </div>
      {detail && <p className="text-[0.8125rem] text-muted">{detail}</p>}
      {isLast && nextTryAt && (
        <p className="text-[0.8125rem] text-muted">
          {words.nextTry(format.dateTime(nextTryAt, TO_THE_SECOND))}
        </p>
      )}
    </li>
  );
}

function Steps({ steps }: { readonly steps: readonly Step[] }): ReactElement {
  const words = useStepWords();
  const [isWhole, setWhole] = useState(false);
  const hidden = isWhole ? 0 : steps.length - 2 * SHOWN_AT_EACH_END;
  const lines = steps.map((step, index) => (
    <StepLine key={index} step={step} isLast={index === steps.length - 1} />
  ));
  const more = (
    <li key="more" className="pb-3 pl-2.5">
      <Button look="quiet" size="small" onClick={() => setWhole(true)}>
        {words.earlier(hidden)}
      </Button>
    </li>
  );
  if (hidden > 1) lines.splice(SHOWN_AT_EACH_END, hidden, more);
  return <ol aria-label={words.timeline}>{lines}</ol>;
}

/** An approval's steps, oldest first. It has no heading and no frame of its own. */
export function Timeline({ approvalId }: { readonly approvalId: string }): ReactElement {
  const timeline = api.useQuery('get', '/v1/approvals/{id}/timeline', {
    params: { path: { id: approvalId } },
  });
  return (
    <Loaded query={timeline}>{({ items }) => <Steps key={approvalId} steps={items} />}</Loaded>
  );
}
