import { memberMay } from '#libs/identity';
import { type Sentence, toMicros } from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import { mayDecide } from '../approvals/reach.rules.js';
import { say } from '../gate.sentences.js';
import type { GateState } from '../gate.state.js';
import { exposuresOf } from '../plans/net.rules.js';
import type { Policy } from './policy.slice.js';

type Write = Pick<Approval, 'proposal' | 'origin'>;

/** The server's own finding is the second opinion, and a spike does not wait for two to wake up. */
const isWatchPause = ({ origin, proposal }: Write): boolean =>
  origin?.kind === 'watch' && Boolean(proposal.isCut) && !proposal.preview.revert;

/** Why one person's approval is not enough. What cannot be compared with a limit counts as above it. */
export function whyTwo({ twoApprovers }: Policy, write: Write): Sentence | undefined {
  if (!twoApprovers || isWatchPause(write)) return undefined;
  const exposures = exposuresOf(write);
  if (!exposures) return say('two_for_unknown');
  for (const { amount, currency } of exposures) {
    const limit = twoApprovers.find((each) => each.currency === currency);
    if (!limit) return say('two_for_currency', { currency });
    if (toMicros(amount) > toMicros(limit.above)) {
      return say('two_above', { limit: { amount: limit.above, currency } });
    }
  }
  return undefined;
}

/** In the whole tenant, or for the clients that a write touches. */
export const hasTwoApprovers = (state: GateState, approval?: Approval): boolean =>
  state.access.roles.count((_, id) =>
    approval ? mayDecide(state, id, approval) : memberMay(state.access, id, 'decide'),
  ) >= 2;

/** Whoever gave the first of two approvals, for as long as they could still give it that way. */
export function voterOn(state: GateState, approval: Approval): string | undefined {
  const { voterId, voterDelegationId } = approval;
  if (voterId === undefined || !mayDecide(state, voterId, approval)) return undefined;
  return voterDelegationId && !state.access.delegations.has(voterDelegationId)
    ? undefined
    : voterId;
}

/** What a member's approval comes to: a grant, or the first of two. `voterId` is someone else. */
export function consentOf(
  { policy }: GateState,
  write: Write,
  data: { readonly approvalId: string; readonly memberId: string; readonly version: number },
  voterId?: string,
): ApprovalEvent {
  if (!whyTwo(policy, write)) return { type: 'ApprovalGranted', data };
  return voterId === undefined
    ? { type: 'ApprovalVoted', data }
    : { type: 'ApprovalGranted', data: { ...data, coApproverId: voterId } };
}
