import { digestOf, type Recorded } from '#libs/kernel';
import { type ApprovalRequest, isApprovalEvent } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import { itemsLeft } from '../plans/plan.rules.js';
import { type Aftermath, isReversalEvent } from './reversal.events.js';

/** The id of the change that this write takes back. */
export const takesBack = ({ origin }: Pick<ApprovalRequest, 'origin'>): string | undefined =>
  origin?.kind === 'undo' || origin?.kind === 'revert' ? origin.approvalId : undefined;

/** With another amount, fewer rows or an `until` of its own, it is no longer the change's reverse. */
export const landedEdited = ({ status, args, originalArgs = args }: Approval): boolean =>
  status === 'succeeded' && digestOf(args) !== digestOf(originalArgs);

export function landedWhole(reversal: Approval): boolean {
  const { status, result } = reversal;
  const isShort = result?.code === 'partly_applied' || Boolean(result?.missedTargets?.length);
  return status === 'succeeded' && !isShort && !landedEdited(reversal);
}

export function untilMsOf({ proposal }: Pick<Approval, 'proposal'>): number | undefined {
  const { revert } = proposal.preview;
  return revert && Date.parse(revert.at);
}

/** Of the write, or the soonest among a plan's items that have yet to run. */
export const firstUntilMsOf = (approval: Approval): number =>
  Math.min(...[approval, ...itemsLeft(approval)].map((write) => untilMsOf(write) ?? Infinity));

/** A temporary change is not made once it would already be over. */
export const deadlineMsOf = (approval: Approval): number =>
  Math.min(approval.expiresAtMs, firstUntilMsOf(approval));

/** The id of the finished change whose aftermath the event belongs to. */
export function aftermathIdOf(event: Recorded): string | undefined {
  if (isReversalEvent(event)) return event.data.approvalId;
  const isRequest = isApprovalEvent(event) && event.type === 'ApprovalRequested';
  return isRequest ? takesBack(event.data) : undefined;
}

function aftermathIn({ revert }: Aftermath, event: Recorded): Aftermath {
  if (!isReversalEvent(event)) {
    const { approvalId, origin } = event.data as ApprovalRequest & { approvalId: string };
    return origin?.kind === 'undo'
      ? { undo: { approvalId, isDone: false } }
      : { revert: { status: 'started', approvalId } };
  }
  const { type, data } = event;
  switch (type) {
    case 'RevertScheduled':
      return { revert: { status: 'scheduled' } };
    case 'RevertPostponed':
      return { revert: { status: 'scheduled', code: data.code, message: data.message } };
    case 'RevertEnded': {
      const { outcome: status, code, message } = data;
      return { revert: { status, approvalId: revert?.approvalId, code, message } };
    }
    case 'ChangeUndone':
      return { undo: { approvalId: data.undoId, isDone: true } };
  }
}

/** For the approval that `aftermathIdOf` names. The tenant's state and the inbox share it. */
export const withAftermath = (change: Approval, event: Recorded): Approval => ({
  ...change,
  ...aftermathIn(change, event),
});
