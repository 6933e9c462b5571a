import { aftermathView, type ExecutedWrites, type GateState } from '#libs/gate';
import { toTimestamp } from '#libs/kernel';
import type { Plan, RowOutcome } from '../proposals/plan.js';

// The most that one ad can have, so that only lists of bids and phrases are ever shortened.
const MAX_CHANGES_SHOWN = 20;

export type ExecutedWrite = Awaited<ReturnType<ExecutedWrites['list']>>['items'][number];

/** The preview also holds the rows that were later skipped or failed. */
function landedChanges({ proposal, result }: ExecutedWrite): typeof proposal.preview.changes {
  const { changes } = proposal.preview;
  const { rows } = proposal.plan as Plan;
  const outcomes = result?.details?.rows as readonly RowOutcome[] | undefined;
  if (!rows || !outcomes) return changes;
  const applied = new Set<number | undefined>(
    outcomes.filter(({ outcome }) => outcome === 'applied').map(({ index }) => index),
  );
  return changes.filter((_, place) => applied.has(rows[place]?.index));
}

export function changeView(state: object, write: ExecutedWrite, sandbox: boolean): object {
  const { proposal, decision, result } = write;
  const { accountId, change } = proposal.plan as Plan;
  const changes = landedChanges(write);
  const only = changes.length === 1 ? changes[0] : undefined;
  return {
    approvalId: write.id,
    at: result && toTimestamp(result.atMs),
    tool: write.tool,
    accountId,
    sandbox,
    campaignId: change.campaignId,
    summary: proposal.preview.summary,
    before: only?.before,
    after: only?.after,
    changes: changes.slice(0, MAX_CHANGES_SHOWN),
    changeCount: changes.length,
    changesNotShown: Math.max(0, changes.length - MAX_CHANGES_SHOWN),
    reason: write.reason,
    proposedBy: { keyId: write.keyId, keyName: write.keyName, memberId: write.memberId },
    decidedBy: decision && {
      by: decision.memberId === null ? 'allowance' : 'member',
      memberId: decision.memberId,
      at: toTimestamp(decision.atMs),
    },
    edited: write.edits.length > 0,
    result: result && { code: result.code, message: result.message },
    origin: write.origin,
    ...aftermathView(state as GateState, write),
  };
}
