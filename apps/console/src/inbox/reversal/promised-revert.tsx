import { TimerReset } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFormat } from '../../i18n/format';
import type { Approval } from '../approval';
import { Period, Value } from '../facts/values';
import { useReversalWords } from './words';

const WITH_WEEKDAY = {
  weekday: 'short',
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: '2-digit',
} as const;

/** The second half of what a temporary change's approver agrees to. */
export function PromisedRevert({ approval }: { readonly approval: Approval }): ReactNode {
  const words = useReversalWords();
  const format = useFormat();
  const { revert, changes } = approval.preview;
  if (!revert || approval.revert?.status === 'kept') return null;
  const { at, timeZone } = revert;
  const [only, another] = changes;
  const there = format.dateTime(at, { ...WITH_WEEKDAY, timeZone });
  return (
    <div className="flex gap-2.5 border-t bg-sunken/50 p-4 sm:px-5">
      <TimerReset className="mt-1 size-4 shrink-0 text-muted" />
      <div className="min-w-0">
        <p className="text-base font-semibold">
          {only && !another ? (
            <>
              {words.backTo} <Value change={only} side="before" /> <Period change={only} />
            </>
          ) : (
            words.allBack
          )}
        </p>
        <p>
          <time dateTime={at}>
            {format.dateTime(at, { ...WITH_WEEKDAY, timeZoneName: 'short' })}
          </time>
        </p>
        <p className="text-muted">
          {there} {words.inAccount} ({timeZone})
        </p>
        {approval.status === 'pending' && <p className="mt-1 text-muted">{words.covers}</p>}
      </div>
    </div>
  );
}
