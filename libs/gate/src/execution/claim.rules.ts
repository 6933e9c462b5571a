import {
  accept,
  answer,
  backOffMs,
  cleanText,
  type Decision,
  MINUTE_MS,
  SECOND_MS,
  type Sentence,
} from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import { type Approval, wasSent } from '../approvals/approval.rules.js';
import { lapse, whyHeld } from '../approvals/ending.rules.js';
import type { GateState } from '../gate.state.js';
import { isPlan } from '../plans/plan.rules.js';

// A lease can be short, since losing a claim before `sending` only costs the read that it made.
const LEASE_MS = { first: 4 * SECOND_MS, most: 2 * MINUTE_MS };
const RETRY_MS = { first: 250, most: 10 * MINUTE_MS };

/** A worker's hold on an approval. The id is random, so two contenders can never share one. */
export interface Claim {
  readonly approvalId: string;
  readonly claimId: string;
}

export function claimed(state: GateState, { approvalId, claimId }: Claim): Approval | undefined {
  const approval = state.approvals.open.get(approvalId);
  return approval?.claim?.id === claimId ? approval : undefined;
}

/** A tool's own words have no code. */
type Setback = Sentence | { readonly text: string };

const deferred = (
  { id }: Approval,
  { text, ...code }: Setback,
  retryAtMs: number,
): ApprovalEvent => ({
  type: 'ExecutionDeferred',
  data: {
    approvalId: id,
    message: cleanText(text),
    messageCode: 'code' in code ? code : undefined,
    retryAtMs,
  },
});

export function retryLater(
  approval: Approval,
  setback: Setback,
  nowMs: number,
  atLeastMs = 0,
): ApprovalEvent {
  const waitMs = Math.max(backOffMs(RETRY_MS, approval.attempts - 1), Math.ceil(atLeastMs));
  return deferred(approval, setback, nowMs + waitMs);
}

/** What stops a write that a worker holds and has not sent. */
export function stopped(
  state: GateState,
  approval: Approval,
  nowMs: number,
): ApprovalEvent | undefined {
  const heldBecause = whyHeld(state, approval);
  const held = heldBecause === undefined ? undefined : deferred(approval, heldBecause, nowMs);
  return lapse(state, approval, nowMs) ?? held;
}

/** Whether, once its time has come, a worker could take this approval. */
export function isClaimable(state: GateState, approval: Approval): boolean {
  if (isPlan(approval)) return false;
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
