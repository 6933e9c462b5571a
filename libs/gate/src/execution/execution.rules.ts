import {
  accept,
  answer,
  cleanText,
  type Decision,
  digestOf,
  HOUR_MS,
  MINUTE_MS,
  Refusal,
  SECOND_MS,
} from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import { type Approval, wasSent } from '../approvals/approval.rules.js';
import { ended, lapse, whyHeld } from '../approvals/ending.rules.js';
import type { GateState } from '../gate.state.js';
import type { Landing, Recheck, SendOutcome } from '../tools/tool.js';

export const SEND_WITHIN_MS = 5 * SECOND_MS;
const LIVE_READ_LASTS_MS = 15 * SECOND_MS;
// A lease can be short, since losing a claim before `sending` only costs the read that it made.
const LEASE_MS = { first: 4 * SECOND_MS, most: 2 * MINUTE_MS };
const RETRY_MS = { first: 250, most: 10 * MINUTE_MS };
const CHECK_MS = { first: SECOND_MS, most: HOUR_MS };
const MAX_CHECKS = 16;

/** A worker's hold on an approval. The id is random, so two contenders can never share one. */
export interface Claim {
  readonly approvalId: string;
  readonly claimId: string;
}

const backOffMs = (range: { first: number; most: number }, earlierTries: number): number =>
  Math.min(range.first * 2 ** earlierTries, range.most);

function claimed(state: GateState, { approvalId, claimId }: Claim): Approval | undefined {
  const approval = state.approvals.open.get(approvalId);
  return approval?.claim?.id === claimId ? approval : undefined;
}

const deferred = ({ id }: Approval, message: string, retryAtMs: number): ApprovalEvent => ({
  type: 'ExecutionDeferred',
  data: { approvalId: id, message: cleanText(message), retryAtMs },
});

const retryLater = (
  approval: Approval,
  message: string,
  nowMs: number,
  atLeastMs = 0,
): ApprovalEvent =>
  deferred(
    approval,
    message,
    nowMs + Math.ceil(Math.max(backOffMs(RETRY_MS, approval.attempts - 1), atLeastMs)),
  );

/** What stops a write that a worker holds and has not sent. */
function stopped(state: GateState, approval: Approval, nowMs: number): ApprovalEvent | undefined {
  const heldBecause = whyHeld(state, approval);
  const held = heldBecause === undefined ? undefined : deferred(approval, heldBecause, nowMs);
  return lapse(state, approval, nowMs) ?? held;
}

/** Whether, once its time has come, a worker could take this approval. */
export function isClaimable(state: GateState, approval: Approval): boolean {
  if (approval.status === 'executing') return !wasSent(approval);
  if (approval.status !== 'approved') return false;
  return !state.approvals.busyLanes.has(approval.proposal.lane) && !whyHeld(state, approval);
}

/** Replies with the approval if the claim is won. */
export function claimExecution(
  state: GateState,
  { approvalId, claimId }: Claim,
  nowMs: number,
): Decision<ApprovalEvent, Approval | undefined> {
  const approval = state.approvals.open.get(approvalId);
  if (!approval || !isClaimable(state, approval) || nowMs < (approval.dueAtMs ?? 0)) {
    return accept();
  }
  const stop = stopped(state, approval, nowMs);
  if (stop) return accept(stop);
  const leaseUntilMs = nowMs + backOffMs(LEASE_MS, approval.attempts);
  return answer(approval, {
    type: 'ExecutionClaimed',
    data: { approvalId, claimId, leaseUntilMs },
  });
}

/** A second preview, and when it began. */
export interface LiveRead {
  readonly live: Recheck | Refusal;
  readonly atMs: number;
}

function stoppedByLiveState(
  state: GateState,
  approval: Approval,
  { live, atMs }: LiveRead,
  nowMs: number,
): ApprovalEvent | undefined {
  // After a pause or a store outage, the read no longer says what a write would overwrite.
  if (nowMs - atMs > LIVE_READ_LASTS_MS) {
    return retryLater(approval, 'The live values must be read again.', nowMs);
  }
  if (live instanceof Refusal) {
    const { status, code, message, retryAfterSeconds = 0 } = live;
    if (status === 429 || status >= 500) {
      return retryLater(approval, message, nowMs, retryAfterSeconds * SECOND_MS);
    }
    return ended(state, approval, 'stale', { code, message: cleanText(message) });
  }
  const approved = new Set(approval.proposal.targets);
  const isWithinApproval = live.targets.every((target) => approved.has(target));
  if (isWithinApproval && digestOf(live.basis) === approval.proposal.basisDigest) return undefined;
  return ended(state, approval, 'stale', {
    code: 'live_state_changed',
    message: 'What the approver saw has changed since.',
    details: { livePreview: cleanText(live.preview) },
  });
}

/** The point of no return. Replies with the time by which to send, if sending may go ahead. */
export function commitToSending(
  state: GateState,
  claim: Claim,
  read: LiveRead,
  sendTimeoutMs: number,
  nowMs: number,
): Decision<ApprovalEvent, number | undefined> {
  const approval = claimed(state, claim);
  if (!approval || wasSent(approval)) return accept();
  const stop = stopped(state, approval, nowMs) ?? stoppedByLiveState(state, approval, read, nowMs);
  if (stop) return accept(stop);
  const sendByMs = nowMs + SEND_WITHIN_MS;
  const { live } = read;
  const narrowedTo =
    'isNarrowed' in live && live.isNarrowed
      ? { plan: live.plan, targets: live.targets }
      : undefined;
  const data = { ...claim, sendByMs, settleAtMs: sendByMs + sendTimeoutMs, narrowedTo };
  return answer(sendByMs, { type: 'ExecutionSending', data });
}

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
    return accept(retryLater(approval, sent.message, nowMs, sent.retryAfterMs));
  }
  const details = sent.outcome === 'failed' ? sent.details : undefined;
  const result = cleanText({ code: 'not_applied', message: sent.message, details });
  return accept(ended(state, approval, 'failed', result));
}

export interface Check {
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
  const message = cleanText(
    (landing && `So far: ${landing.shortfall}`) ??
      lostReply ??
      approval.setback ??
      'No reply was recorded.',
  );
  const data = { approvalId: approval.id, isUnknown, message, checkAtMs };
  return accept({ type: 'ExecutionUnconfirmed', data });
}
