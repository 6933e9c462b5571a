import { ArrowRight } from 'lucide-react';
import { Fragment, type ReactElement } from 'react';
import type { Schemas } from '../api/client';
import { EXACT_TIME, useFormat } from '../i18n/format';
import { useServerText } from '../server-text';
import { LinkButton } from '../ui/button';
import { Timeline } from './timeline';
import { useWords } from './words';

const MILLISECONDS = { style: 'unit', unit: 'millisecond' } as const;

export function EntryDetails({ entry }: { readonly entry: Schemas['Activity'] }): ReactElement {
  const words = useWords();
  const format = useFormat();
  const say = useServerText();
  const { at, key, tool, code, durationMs, reason, note, approval } = entry;
  const { reason: _reason, ...args } = entry.args ?? {};
  // Only the code of a refusal is kept, so it stands in for the English.
  const cause = code && say('', { code });
  const facts = [
    [words.time, format.dateTime(at, EXACT_TIME)],
    [words.key, key?.name],
    [words.tool, tool && <code key="tool">{tool}</code>],
    [words.took, durationMs ? format.number(durationMs, MILLISECONDS) : undefined],
    [
      words.cause,
      code && (
        <Fragment key="code">
          {cause} <code>{code}</code>
        </Fragment>
      ),
    ],
    [words.reason, key && reason && <q key="claim">{reason}</q>],
    [words.note, note && say(note, { code: 'settled' })],
  ] as const;

  return (
    <div className="grid gap-x-8 gap-y-4 border-t bg-canvas p-4 sm:px-5 md:auto-cols-fr md:grid-flow-col">
      <div className="flex min-w-0 flex-col gap-3 text-[0.8125rem]">
        <dl className="grid grid-cols-[6.5rem_1fr] gap-x-3 gap-y-1">
          {facts.map(
            ([name, value]) =>
              value && (
                <Fragment key={name}>
                  <dt className="text-muted">{name}</dt>
                  <dd>{value}</dd>
                </Fragment>
              ),
          )}
        </dl>
        {Object.keys(args).length > 0 && (
          <pre
            role="group"
            aria-label={words.args}
            tabIndex={0}
            className="max-h-56 overflow-y-auto rounded-lg border bg-surface p-3 text-xs whitespace-pre-wrap"
          >
            {JSON.stringify(args, null, 2)}
          </pre>
        )}
      </div>
      {approval && (
        <div className="flex min-w-0 flex-col gap-4">
          <Timeline approvalId={approval.id} />
          <LinkButton href={`/approvals/${approval.id}`} size="small" className="self-start">
            {words.open}
            <ArrowRight className="size-3.5" />
          </LinkButton>
        </div>
      )}
    </div>
  );
}
