import type { ApprovalEvent, ApprovalResult } from '../approvals/approval.events.js';
import {
  type Approval,
  approversOf,
  isWaiting,
  targetsLanded,
} from '../approvals/approval.rules.js';
import { ended } from '../approvals/ending.rules.js';
import type { GateState } from '../gate.state.js';
import { spenderOf } from '../policy/allowance-use.rules.js';
import { landedEdited, landedWhole, takesBack, untilMsOf } from './aftermath.rules.js';
import type { ReversalEvent } from './reversal.events.js';
import { isAutomatic } from './temporary.rules.js';

type Consequence = ReversalEvent | ApprovalEvent;

const OVERTAKEN = { code: 'taken_back', message: 'The change was already taken back another way.' };

const EDITED = {
  code: 'revert_edited',
  message: 'A person edited the revert, so not all of the old values are back.',
};

function revertScheduled(change: Approval): ReversalEvent[] {
  const dueAtMs = untilMsOf(change);
  if (change.status !== 'succeeded' || dueAtMs === undefined) return [];
  const targets = targetsLanded(change);
  const data = { approvalId: change.id, dueAtMs, lane: change.proposal.lane, targets };
  const hadTwoApprovers = approversOf(change).length > 1;
  const cutSpender = change.proposal.isCut ? spenderOf(change.proposal) : undefined;
  return [{ type: 'RevertScheduled', data: { ...data, hadTwoApprovers, cutSpender } }];
}

function afterRevert(revert: Approval, approvalId: string, atMs: number): ReversalEvent {
  if (landedWhole(revert))
    return { type: 'RevertEnded', data: { approvalId, outcome: 'reverted' } };
  const { status, result } = revert;
  if (status === 'rejected') return { type: 'RevertEnded', data: { approvalId, outcome: 'kept' } };
  const { code, message } = landedEdited(revert) ? EDITED : (result as ApprovalResult);
  // Something came between its grant and its sending. It is previewed again, for a person.
  const wasStopped = status === 'stale' || status === 'cancelled';
  return wasStopped || (isAutomatic(revert) && status !== 'failed')
    ? {
        type: 'RevertPostponed',
        data: { approvalId, code, message, retryAtMs: atMs, isLate: false },
      }
    : { type: 'RevertEnded', data: { approvalId, code, message, outcome: 'failed' } };
}

function afterReversal(state: GateState, reversal: Approval, atMs: number): Consequence[] {
  const approvalId = takesBack(reversal);
  if (approvalId === undefined) return [];
  const isOwed = state.approvals.reverts.owed.has(approvalId);
  const isUndo = reversal.origin?.kind === 'undo';
  const events: Consequence[] = !isUndo && isOwed ? [afterRevert(reversal, approvalId, atMs)] : [];
  if (!landedWhole(reversal)) return events;
  if (isUndo) events.push({ type: 'ChangeUndone', data: { approvalId, undoId: reversal.id } });
  if (isUndo && isOwed)
    events.push({ type: 'RevertEnded', data: { approvalId, outcome: 'undone' } });
  for (const rival of state.approvals.open.values()) {
    if (takesBack(rival) !== approvalId || !isWaiting(rival)) continue;
    events.push(ended(state, rival, 'cancelled', OVERTAKEN));
  }
  return events;
}

/** In the append that ends an approval, however that came about, so that no crash can lose a revert. */
export function reversalsAfter(state: GateState, atMs: number): Consequence[] {
  const approval = state.approvals.justEnded[0] as Approval;
  return [...afterReversal(state, approval, atMs), ...revertScheduled(approval)];
}
