import { isPlan, itemsLeft } from '../plans/plan.rules.js';
import type { ApprovalEvent } from './approval.events.js';
import { type Approval, wasSent } from './approval.rules.js';

const MESSAGE =
  'The service was restored from a backup in which this was still open, so it may have been sent since. Look on the platform, and settle it.';

/** An item that has not started is no approval of its own, so no settling can schedule its revert. */
function messageFor(approval: Approval): string {
  const numbers = itemsLeft(approval)
    .filter(
      ({ number, proposal }) => proposal.preview.revert && number !== approval.progress?.running,
    )
    .map(({ number }) => number);
  if (numbers.length === 0) return MESSAGE;
  return `${MESSAGE} If these temporary items were made, put the old values back yourself: ${numbers.join(', ')}.`;
}

/** Only what is known to have been sent is read back: any other may have been edited since. */
export const outcomeForgotten = (approval: Approval, nowMs: number): ApprovalEvent => ({
  type: 'ExecutionUnconfirmed',
  data: {
    approvalId: approval.id,
    isUnknown: true,
    message: messageFor(approval),
    checkAtMs: wasSent(approval) ? nowMs : null,
    ...((isPlan(approval) || approval.origin?.kind === 'plan') && { isForgotten: true }),
  },
});
