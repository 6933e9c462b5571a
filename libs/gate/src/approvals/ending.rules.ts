import { usableKey } from '#libs/identity';
import { accept, type Decision, type Recorded, Refusal, type Sentence } from '#libs/kernel';
import { endReservation } from '#libs/ledger';
import { say } from '../gate.sentences.js';
import type { GateState } from '../gate.state.js';
import { whyUnusable } from '../own-tools/terms.rules.js';
import { inHand, itemFee, planEnding, runningItem } from '../plans/plan-ending.rules.js';
import { isPlan, itemsLeft } from '../plans/plan.rules.js';
import { whyAsk } from '../policy/allowance.rules.js';
import { whyCutAsks } from '../policy/cuts.rules.js';
import { whyTwo } from '../policy/two-approvers.rules.js';
import { whyTooLate } from '../reversals/temporary.rules.js';
import type { ApprovalEvent, ApprovalResult, Ending } from './approval.events.js';
import { type Approval, approversOf, isWaiting, wasSent } from './approval.rules.js';
import { blockerOf } from './approvals.state.js';
import { keyReaches, mayDecide } from './reach.rules.js';

// More would not fit in one append. The expiry saga ends the rest, and none can be sent meanwhile.
const MAX_ENDED_AT_ONCE = 1_000;

const WITHDRAWALS_OF_AUTHORITY = new Set([
  'DelegationRevoked',
  'KeyRevoked',
  'MemberRemoved',
  'MemberRoleChanged',
  'MemberClientsSet',
  'AccountsAssigned',
  'ClientDeleted',
  'PolicySet',
  'ToolTermsSet',
  'ToolsOffered',
  'ToolsRemoved',
]);

/** The only way an approval ends, so its fee is always captured or released by the same event. */
export function ended(
  state: GateState,
  approval: Approval,
  status: Ending,
  result: ApprovalResult,
  unappliedTargets?: readonly string[],
): ApprovalEvent {
  const { id: approvalId, callId, origin } = approval;
  if (isPlan(approval)) {
    return {
      type: 'ApprovalEnded',
      data: { approvalId, ...planEnding(state, approval, status, result) },
    };
  }
  const feeGoes = status === 'succeeded' ? 'capture' : 'release';
  const posting =
    origin?.kind === 'plan'
      ? itemFee(state, origin.approvalId, feeGoes)
      : endReservation(state.ledger, callId ?? '', feeGoes);
  return { type: 'ApprovalEnded', data: { approvalId, status, result, posting, unappliedTargets } };
}

/** What it would still send: itself, or the items that a plan has left. */
const writesOf = (approval: Approval): readonly Pick<Approval, 'tool' | 'proposal'>[] =>
  isPlan(approval) ? itemsLeft(approval) : [approval];

/** Ends an unsent approval whose time, key, tool, approver or allowance has gone. */
export function lapse(
  state: GateState,
  approval: Approval,
  nowMs: number,
): ApprovalEvent | undefined {
  const cancel = (code: string, message: string): ApprovalEvent =>
    ended(state, approval, 'cancelled', { code, message });
  if (nowMs >= approval.expiresAtMs) {
    const message = approval.decision
      ? `It could not be sent in time. ${approval.setback ?? ''}`.trim()
      : 'Nobody decided in time.';
    return ended(state, approval, 'expired', { code: 'expired', message });
  }
  const tooLate = whyTooLate(state, approval, nowMs);
  if (tooLate) return ended(state, approval, ...tooLate);
  const { keyId } = approval;
  if (keyId !== null && !state.access.keys.has(keyId)) {
    return cancel('key_revoked', 'The key that asked for it was revoked.');
  }
  if (keyId !== null && !keyReaches(state, keyId, approval)) {
    return cancel('key_out_of_reach', 'The key that asked for it may no longer make this change.');
  }
  for (const { tool, proposal } of writesOf(approval)) {
    const { definition } = proposal;
    if (!definition) continue;
    const terms = state.ownTools.byName.get(tool);
    if (!terms || terms.tier === 'blocked')
      return cancel('tool_withdrawn', 'An admin blocked or removed the tool.');
    if (whyUnusable(terms) || terms.definition !== definition) {
      const message = "The tool's definition has changed since it was asked for.";
      return ended(state, approval, 'stale', { code: 'definition_changed', message });
    }
  }
  if (!approval.decision) return undefined;
  if (approval.decision.memberId === null) {
    if (keyId !== null && usableKey(state, keyId, nowMs) instanceof Refusal) {
      return cancel(
        'key_expired',
        'The key expired before it was sent, and no person approved it.',
      );
    }
    const reason = (approval.decision.asCut ? whyCutAsks : whyAsk)(state, approval, nowMs);
    if (!reason) return undefined;
    return cancel('allowance_withdrawn', `The allowance no longer covers it. ${reason.text}`);
  }
  if (!approversOf(approval).every((id) => mayDecide(state, id, approval))) {
    return cancel('approver_removed', 'The person who approved it may no longer approve.');
  }
  // A plan's item goes only while the decision on the whole plan stands.
  const { origin } = approval;
  const decided =
    (origin?.kind === 'plan' && state.approvals.open.get(origin.approvalId)) || approval;
  const isRevoked = (id: string): boolean => !state.access.delegations.has(id);
  if (decided.decision?.delegationIds?.some(isRevoked)) {
    return cancel(
      'delegation_revoked',
      'The decision token or chat link through which it was approved was revoked.',
    );
  }
  if (approval.decision.coApproverId === undefined && whyTwo(state.policy, decided)) {
    const message = 'One person approved it, and the policy now asks for two.';
    return cancel('second_approver_needed', message);
  }
  return undefined;
}

export function endIfLapsed(
  state: GateState,
  approvalId: string,
  nowMs: number,
): Decision<ApprovalEvent> {
  const approval = state.approvals.open.get(approvalId);
  const ending = approval && isWaiting(approval) ? lapse(state, approval, nowMs) : undefined;
  return ending ? accept(ending) : accept();
}

/** What rested on a key, a member or an allowance ends in the append that takes it away. */
export function endLapsedAfter(state: GateState, { type, atMs }: Recorded): ApprovalEvent[] {
  if (!WITHDRAWALS_OF_AUTHORITY.has(type)) return [];
  const ids = [...state.approvals.open.keys()];
  return ids.flatMap((id) => endIfLapsed(state, id, atMs).events).slice(0, MAX_ENDED_AT_ONCE);
}

/**
 * For a tool provider to append with the event that takes the lanes away. It includes those that a
 * worker holds and has not committed to sending. Any beyond the limit go stale.
 */
export function cancelWaitingIn(
  tenant: object,
  lanes: ReadonlySet<string>,
  result: ApprovalResult,
): ApprovalEvent[] {
  const state = tenant as GateState;
  return (
    [...state.approvals.open.values()]
      .filter(({ id }) => unsentApproval(state, id))
      // A running plan ends with its item, or when its turn comes to a lane that has gone.
      .filter((approval) => !runningItem(state, approval))
      .filter((approval) => writesOf(approval).some(({ proposal }) => lanes.has(proposal.lane)))
      // A worker has read the lane already, so those that it holds would not go stale.
      .sort((left, right) => Number(isWaiting(left)) - Number(isWaiting(right)))
      .slice(0, MAX_ENDED_AT_ONCE)
      .map((approval) => ended(state, approval, 'cancelled', result))
  );
}

/** The approval, if it is open and certain not to have left. */
export function unsentApproval(state: GateState, id: string): Approval | undefined {
  const approval = state.approvals.open.get(id);
  return approval && !wasSent(inHand(state, approval)) && approval.status !== 'unknown'
    ? approval
    : undefined;
}

export const cancelUnsent = (
  state: GateState,
  ids: readonly string[],
  result: ApprovalResult,
): ApprovalEvent[] =>
  ids
    .flatMap((id) => unsentApproval(state, id) ?? [])
    .map((approval) => ended(state, inHand(state, approval), 'cancelled', result));

/** Why an approved write cannot go now, though it still may later. */
export function whyHeld(
  { policy, approvals }: GateState,
  approval: Approval,
): Sentence | undefined {
  // A freeze stops agents. People need their own writes most while it lasts.
  if (policy.isFrozen && approval.keyId !== null) return say('writes_frozen');
  const blocker = blockerOf(approvals, approval.proposal.targets);
  return blocker ? say('earlier_write_unknown', { approvalId: blocker }) : undefined;
}
