import { asMember, awaitsReview, restoreUnreviewed } from '#libs/identity';
import { accept, type Actor, answer, type Decision, Refusal, refuse } from '#libs/kernel';
import type { GateState } from '../gate.state.js';
import type { Policy, PolicyEvent } from './policy.slice.js';
import { hasTwoApprovers } from './two-approvers.rules.js';

const TOO_FEW_APPROVERS = new Refusal(
  409,
  'too_few_approvers',
  'twoApprovers: only one member may approve, so nothing above the amount could ever run. Invite a second approver first.',
);

/** The policy that saving would give. A client that knows nothing of two approvers cannot end the rule. */
export function policyAfter({ policy }: GateState, given: Policy): Policy {
  const { twoApprovers = policy.twoApprovers } = given;
  return { ...given, twoApprovers: twoApprovers?.length ? twoApprovers : undefined };
}

export const setPolicy = (
  state: GateState,
  actor: Actor,
  given: Policy,
): Decision<PolicyEvent, Policy> =>
  asMember(state, actor, 'manage_policy', (): Decision<PolicyEvent, Policy> => {
    const policy = policyAfter(state, given);
    // A tenant that has lost its second approver may still change the rest.
    const isNewRule = policy.twoApprovers && !state.policy.twoApprovers;
    if (isNewRule && !hasTwoApprovers(state)) return refuse(TOO_FEW_APPROVERS);
    return answer<Policy, PolicyEvent>(policy, { type: 'PolicySet', data: policy });
  });

export const setFreeze = (state: GateState, actor: Actor, frozen: boolean): Decision<PolicyEvent> =>
  asMember(state, actor, frozen ? 'freeze' : 'unfreeze', () => {
    if (state.policy.isFrozen === frozen) return accept();
    if (!frozen && awaitsReview(state.access)) return refuse(restoreUnreviewed(409));
    return accept<PolicyEvent>({ type: frozen ? 'FreezeSet' : 'FreezeLifted', data: {} });
  });
