import type { ReactElement } from 'react';
import { useStepWords } from '../activity/step-words';
import type { Schemas } from '../api/client';
import { EXACT_TIME, useFormat } from '../i18n/format';
import { BeforeAndAfter, Period } from '../inbox/facts/values';
import { useFactWords } from '../inbox/facts/words';
import { useReceiptWords } from './receipt-words';
import { useWords } from './words';

export type Receipt = Schemas['Receipt'];
type Act = Pick<Receipt['proposal'], 'actor' | 'via' | 'at'>;

export function When({ at }: { readonly at: string }): ReactElement {
  return <time dateTime={at}>{useFormat().dateTime(at, EXACT_TIME)}</time>;
}

/** Who did it, through what, and when. */
export function Byline({ act, name }: { act: Act; name?: string }): ReactElement {
  const words = useReceiptWords();
  const { formerMember } = useWords();
  const { actors } = useStepWords();
  const { actor, via, at } = act;
  const names = {
    ...actors,
    key: actor.name ? words.key(actor.name) : actors.key,
    member: actor.name ?? formerMember(actor.id ?? ''),
  };
  return (
    <span>
      <bdi className="font-medium text-ink">{name ?? names[actor.type]}</bdi>
      {via && `, ${words.via(via)}`}
      <span className="block text-muted">
        <When at={at} />
      </span>
    </span>
  );
}

interface VersionProps {
  readonly version: Pick<Receipt['proposal'], 'preview' | 'items'> & Act;
  readonly reason: string | null;
}

/** One version of the proposal, with every row: paper has no "show all". */
export function Version({ version, reason }: VersionProps): ReactElement {
  const words = useReceiptWords();
  const { fields } = useFactWords();
  const format = useFormat();
  const { exposure } = version.preview;
  const changes = (version.items ?? [version]).flatMap(({ preview }) => preview.changes);
  return (
    <>
      <Byline act={version} />
      <ul className="my-1 divide-y rounded-lg border empty:hidden">
        {changes.map((change, at) => (
          <li
            key={at}
            className="flex break-inside-avoid flex-wrap justify-between gap-x-4 px-3 py-2"
          >
            <span className="text-muted">
              {fields[change.field] ?? change.field} <Period change={change} />
              {(version.items ?? change.subject.kind !== 'campaign') && ` · ${change.subject.name}`}
            </span>
            <span className="flex min-w-0 flex-wrap items-center gap-x-1.5 font-medium">
              <BeforeAndAfter change={change} />
            </span>
          </li>
        ))}
      </ul>
      {exposure && (
        <p>
          <span className="text-muted">{words.exposure}</span> {format.money(exposure)}
        </p>
      )}
      {reason && (
        <p>
          <span className="text-muted">{words.claim}</span>{' '}
          <bdi className="whitespace-pre-wrap italic">{reason}</bdi>
        </p>
      )}
    </>
  );
}
