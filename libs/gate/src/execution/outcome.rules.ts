import { accept, backOffMs, cleanText, type Decision, HOUR_MS, SECOND_MS } from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import { ended } from '../approvals/ending.rules.js';
import type { GateState } from '../gate.state.js';
import type { Landing, SendOutcome } from '../tools/tool.js';
import { type Claim, claimed, retryLater } from './claim.rules.js';

const CHECK_MS = { first: SECOND_MS, most: HOUR_MS };
const MAX_CHECKS = 16;

function succeeded(
  state: GateState,
  approval: Approval,
  { details, shortfall, unappliedTargets }: Landing,
  code: string,
  message: string,
): ApprovalEvent {
  const words = shortfall ? { code: 'partly_applied', message: shortfall } : { code, message };
  return ended(state, approval, 'succeeded', cleanText({ ...words, details }), unappliedTargets);
}

export function recordOutcome(
  state: GateState,
  claim: Claim,
  sent: Exclude<SendOutcome, { outcome: 'unknown' }>,
  nowMs: number,
): Decision<ApprovalEvent> {
  const approval = claimed(state, claim);
  if (!approval) return accept();
  if (sent.outcome === 'applied') {
    return accept(succeeded(state, approval, sent, 'applied', 'The platform confirmed it.'));
  }
  // Once people have been told "unknown", they must not see it sent after all.
  if (sent.outcome === 'retry' && approval.status === 'executing') {
    return accept(retryLater(approval, { text: sent.message }, nowMs, sent.retryAfterMs));
  }
  const details = sent.outcome === 'failed' ? sent.details : undefined;
  const result = cleanText({ code: 'not_applied', message: sent.message, details });
  return accept(ended(state, approval, 'failed', result));
}

interface Check {
  readonly landing: Landing | undefined;
  /** From the sender itself, once it has given up on a reply. */
  readonly lostReply?: string;
}

/** Records a read-back of a write whose reply never came. */
export function recordCheck(
  state: GateState,
  claim: Claim,
  { landing, lostReply }: Check,
  nowMs: number,
): Decision<ApprovalEvent> {
  const approval = claimed(state, claim);
  if (!approval?.claim?.settleAtMs) return accept();
  const { settleAtMs, checks } = approval.claim;
  // Until then, a sender that is still alive may yet report the outcome, or take its next step.
  const isSenderDone = lostReply !== undefined || nowMs >= settleAtMs;
  // A target that still shows its old value is proven neither way.
  const isProven = !landing?.unappliedTargets?.length && (isSenderDone || !landing?.shortfall);
  if (landing && isProven) {
    const message = 'The reply was lost, but the platform shows the new value.';
    return accept(succeeded(state, approval, landing, 'verified', message));
  }
  // Another node has just recorded the same check.
  if (lostReply === undefined && nowMs < (approval.dueAtMs ?? Infinity)) return accept();
  const isUnknown = approval.status === 'unknown' || isSenderDone;
  const nextMs = nowMs + backOffMs(CHECK_MS, checks);
  const whileUnknownMs = checks + 1 < MAX_CHECKS ? nextMs : null;
  const checkAtMs = isUnknown ? whileUnknownMs : Math.min(nextMs, settleAtMs);
  const soFar = landing && `So far: ${landing.shortfall}`;
  const message = cleanText(soFar ?? lostReply ?? approval.setback ?? 'No reply was recorded.');
  const data = { approvalId: approval.id, isUnknown, message, checkAtMs };
  return accept({ type: 'ExecutionUnconfirmed', data });
}
