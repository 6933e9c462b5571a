import type { Key } from '#libs/identity';
import {
  answer,
  cleanText,
  codeOf,
  type Decision,
  digestOf,
  Refusal,
  refuse,
  SECOND_MS,
  type Sentence,
} from '#libs/kernel';
import { endReservation } from '#libs/ledger';
import type { CallEvent } from '../calls/call.events.js';
import {
  ABANDONED,
  acceptCall,
  admit,
  callAccepted,
  type CallRequest,
  refuseCall,
  TERMS_CHANGED,
} from '../calls/call.rules.js';
import type { GateState } from '../gate.state.js';
import { isPlan, PLAN_TOOL } from '../plans/plan.rules.js';
import { rulingOn } from '../policy/ruling.rules.js';
import { whyNoRoom } from '../reversals/temporary.rules.js';
import type { Proposal } from '../tools/tool.js';
import type {
  ApprovalEvent,
  ApprovalRequest,
  StoredProposal,
  WriteIdentity,
} from './approval.events.js';
import { isWaiting } from './approval.rules.js';
import { blockerOf } from './approvals.state.js';
import { keyReaches, NO_LONGER_IN_REACH } from './reach.rules.js';
import { findRepeat } from './repeats.rules.js';

const MAX_PENDING_PER_KEY = 100;
const MAX_OPEN_PER_TENANT = 5_000;
// Each takes more events to end than a single write does, and a revocation must fit in one append.
const MAX_OPEN_PLANS = 100;

const FROZEN = new Refusal(
  403,
  'frozen',
  'A person has frozen all writes. Do not retry: tell the user, who can lift the freeze.',
);
const TOO_MANY_PENDING = new Refusal(
  429,
  'too_many_pending',
  `A key may have ${MAX_PENDING_PER_KEY} approvals waiting, and a tenant ${MAX_OPEN_PER_TENANT} ` +
    'open. Wait for decisions, or withdraw some with cancel_approval.',
);

const TOO_MANY_PLANS = new Refusal(
  429,
  TOO_MANY_PENDING.code,
  `A tenant may have ${MAX_OPEN_PLANS} plans open. Wait for decisions, or withdraw some with cancel_approval.`,
);

export interface WriteRequest extends CallRequest {
  readonly write: WriteIdentity & Pick<ApprovalRequest, 'args' | 'reason'>;
}

export const toStored = ({ basis, preview, footprint: _, ...rest }: Proposal): StoredProposal => ({
  ...rest,
  preview: cleanText(preview),
  basisDigest: digestOf(basis),
});

/** When a request is to be decided by, and why it asks, if it does. */
export const askedAt = (
  { policy }: GateState,
  nowMs: number,
  why?: Sentence,
): Pick<ApprovalRequest, 'expiresAtMs' | 'asksBecause' | 'asksBecauseCode'> => ({
  expiresAtMs: nowMs + policy.approvalTtlSeconds * SECOND_MS,
  asksBecause: why?.text ?? null,
  asksBecauseCode: why && codeOf(why),
});

/** A member's write or the service's. It is free, no freeze holds it, and no agent can cancel it. */
export const NO_KEY = { keyId: null, keyName: null, callId: null } as const;

function isOverLimit({ approvals: { open } }: GateState, keyId: string): boolean {
  if (open.size < MAX_PENDING_PER_KEY) return false;
  const pending = open.count((approval) => approval.keyId === keyId && isWaiting(approval));
  return pending >= MAX_PENDING_PER_KEY || open.size >= MAX_OPEN_PER_TENANT;
}

export function whyBlocked(
  { approvals }: GateState,
  { targets }: StoredProposal,
): Refusal | undefined {
  const blocker = blockerOf(approvals, targets);
  return blocker ? blockedBy(blocker) : undefined;
}

export function blockedBy(blocker: string): Refusal {
  const message =
    `An earlier write to this target (approval ${blocker}) has an unknown outcome. ` +
    'A person must settle it first.';
  return new Refusal(409, 'target_blocked', message);
}

/** Gives the key if this is a new write that may go ahead, or the id of the approval it repeats. */
function screen(state: GateState, request: WriteRequest, nowMs: number): Key | string | Refusal {
  const key = admit(state, request, nowMs);
  if (key instanceof Refusal) return key;
  if (state.policy.isFrozen) return FROZEN;
  const repeat = findRepeat(state.approvals.repeats, request.write, nowMs);
  if (repeat) return repeat;
  if (request.tool.name === PLAN_TOOL && state.approvals.open.count(isPlan) >= MAX_OPEN_PLANS) {
    return TOO_MANY_PLANS;
  }
  return isOverLimit(state, key.keyId) ? TOO_MANY_PENDING : key;
}

function repeated(
  state: GateState,
  { callId, write }: WriteRequest,
  approvalId: string,
): CallEvent {
  const { keyId, fingerprint, idempotencyKey } = write;
  const posting = endReservation(state.ledger, callId, 'release');
  const data = { callId, keyId, approvalId, fingerprint, idempotencyKey, posting };
  return { type: 'CallRepeated', data };
}

/** Before the preview. Replies with the key once the fee is reserved, or with a repeat's id. */
export function acceptWrite(
  state: GateState,
  request: WriteRequest,
  nowMs: number,
): Decision<CallEvent, Key | string> {
  const screened = screen(state, request, nowMs);
  if (screened instanceof Refusal) return refuseCall(state, request, screened, nowMs);
  if (typeof screened !== 'string') return acceptCall(state, request, nowMs);
  return answer(screened, callAccepted(request, nowMs), repeated(state, request, screened));
}

/** After the preview, which took time, so everything is checked again. Replies with an id. */
export function requestApproval(
  state: GateState,
  request: WriteRequest,
  approvalId: string,
  proposal: StoredProposal | Refusal,
  nowMs: number,
): Decision<CallEvent | ApprovalEvent, string> {
  const { callId, tool, write } = request;
  if (!state.calls.deadlinesMs.has(callId)) return refuse(ABANDONED);
  const key = screen(state, request, nowMs);
  // A copy, since a call that is already in the log must not be made again by itself.
  if (key === TERMS_CHANGED) return refuse(new Refusal(key.status, key.code, key.message));
  if (key instanceof Refusal) return refuse(key);
  // Comes before the preview's refusal: a twin that has already run leaves "nothing to change".
  if (typeof key === 'string') return answer(key, repeated(state, request, key));
  if (proposal instanceof Refusal) return refuse(proposal);
  if (!keyReaches(state, key.keyId, { proposal })) return refuse(NO_LONGER_IN_REACH);
  const blocked = whyBlocked(state, proposal) ?? whyNoRoom(state.approvals.reverts, proposal);
  if (blocked) return refuse(blocked);

  const { why, grant } = rulingOn(
    state,
    { id: approvalId, tool: tool.name, args: write.args, proposal },
    nowMs,
  );
  const call = { callId, keyName: key.name, tool: tool.name };
  const requested: ApprovalEvent = {
    type: 'ApprovalRequested',
    data: { approvalId, ...call, ...write, proposal, ...askedAt(state, nowMs, why) },
  };
  return grant
    ? answer<string, ApprovalEvent>(approvalId, requested, grant)
    : answer(approvalId, requested);
}
