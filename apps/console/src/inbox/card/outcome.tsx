import type { ReactElement, ReactNode } from 'react';
import { useApprovalWords } from '../../server-text';
import { Notice } from '../../ui/notice';
import { type Approval, reversalKindOf } from '../approval';
import { STANDING_TONES, standingOf } from '../status';
import { useOutcomeWords } from './outcome-words';

interface RowOutcome {
  readonly index: number;
  readonly reason?: string;
}

function RowsLeftOut({ approval }: { readonly approval: Approval }): ReactNode {
  const words = useOutcomeWords();
  const rows = (approval.result?.details?.rows ?? []) as RowOutcome[];
  const leftOut = rows.filter(({ reason }) => reason);
  if (leftOut.length === 0) return null;
  const names = new Map(approval.preview.changes.map(({ row, subject }) => [row, subject.name]));
  return (
    <details className="mt-1">
      <summary className="font-medium">
        {words.leftOut} ({leftOut.length})
      </summary>
      <ul className="mt-1 flex flex-col gap-1">
        {leftOut.map(({ index, reason }) => (
          <li key={index}>
            <span className="font-medium">{names.get(index) ?? index + 1}:</span> {reason}
          </li>
        ))}
      </ul>
    </details>
  );
}

/** What became of a request, and what to do about it. */
export function Outcome({ approval }: { readonly approval: Approval }): ReactElement {
  const words = useOutcomeWords();
  const { heldBecause, result } = useApprovalWords(approval);
  const standing = standingOf(approval);
  const [title, advice] = standing === 'pending' ? [] : words[standing];
  // The banner on every page already tells of a freeze.
  const isFrozen = approval.heldBecauseCode?.code === 'writes_frozen';
  const isSelfEvident = ['applied', 'expired', 'plan_done'].includes(approval.result?.code ?? '');
  // The advice for an ending is to go back to the agent, and a reversal has none.
  const hasAdvice = !heldBecause && !(result && reversalKindOf(approval));
  return (
    <div role="status" className="flex flex-col gap-3 empty:hidden">
      {title && (
        <Notice tone={STANDING_TONES[standing]} title={title}>
          {!isSelfEvident && <p className="whitespace-pre-wrap">{result}</p>}
          {hasAdvice && <p>{advice}</p>}
          {isFrozen && <p>{words.afterFreeze}</p>}
          <RowsLeftOut approval={approval} />
        </Notice>
      )}
      {heldBecause && !isFrozen && <Notice tone="warning">{heldBecause}</Notice>}
    </div>
  );
}
