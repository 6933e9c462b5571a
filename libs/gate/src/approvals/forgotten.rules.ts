import { isPlan } from '../plans/plan.rules.js';
import type { ApprovalEvent } from './approval.events.js';
import { type Approval, wasSent } from './approval.rules.js';

const MESSAGE =
  'The service was restored from a backup in which this was still open, so it may have been sent since. Look on the platform, and settle it.';

/** Only what is known to have been sent is read back: any other may have been edited since. */
export const outcomeForgotten = (approval: Approval, nowMs: number): ApprovalEvent => ({
  type: 'ExecutionUnconfirmed',
  data: {
    approvalId: approval.id,
    isUnknown: true,
    message: MESSAGE,
    checkAtMs: wasSent(approval) ? nowMs : null,
    ...((isPlan(approval) || approval.origin?.kind === 'plan') && { isForgotten: true }),
  },
});
