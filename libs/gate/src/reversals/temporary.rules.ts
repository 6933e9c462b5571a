import { lacking } from '#libs/identity';
import { type Actor, Refusal, type Sentence, toTimestamp } from '#libs/kernel';
import type { ApprovalResult, Ending, StoredProposal } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import { say } from '../gate.sentences.js';
import type { GateState } from '../gate.state.js';
import { spenderOf } from '../policy/allowance-use.rules.js';
import { firstUntilMsOf, takesBack } from './aftermath.rules.js';
import { type Owed, owedOn, type Schedule } from './schedule.rules.js';

const MAX_TEMPORARY_CHANGES = 20_000;

const TOO_MANY = new Refusal(
  429,
  'too_many_temporary',
  `until: a tenant may have ${MAX_TEMPORARY_CHANGES} temporary changes in force. Wait for some to end.`,
);

const NEEDS_ADMIN = new Refusal(
  403,
  'keeping_needs_admin',
  'Two people approved this change for a time, so only an admin can keep it for good.',
);

/** Asked of whatever calls a revert off: keeping the change, or rejecting its revert. */
export const whyMayNotKeep = (
  state: GateState,
  actor: Actor,
  changeId: string,
): Refusal | undefined =>
  state.approvals.reverts.owed.get(changeId)?.hadTwoApprovers &&
  lacking(state, actor, 'manage_policy')
    ? NEEDS_ADMIN
    : undefined;

export const whyNoRoom = ({ owed }: Schedule, { preview }: StoredProposal): Refusal | undefined =>
  preview.revert && owed.size >= MAX_TEMPORARY_CHANGES ? TOO_MANY : undefined;

const dueTimeOf = ({ dueAtMs }: Owed): string =>
  `${toTimestamp(dueAtMs).slice(0, 16).replace('T', ' ')} UTC`;

/** No policy covers a revert, a write that would get in the way of one, or one that it would magnify. */
export function whyRevertAsks(schedule: Schedule, proposal: StoredProposal): Sentence | undefined {
  const owed = owedOn(schedule, proposal.targets);
  if (owed) return say('revert_scheduled', { at: dueTimeOf(owed) });
  if (proposal.preview.revert) return say('temporary_asks');
  // A budget that is low for a time makes a rise in the bids under it look small.
  const cutId = !proposal.isCut && schedule.cutsBySpender.get(spenderOf(proposal))?.at(-1);
  const cut = cutId && schedule.owed.get(cutId);
  return cut ? say('cut_for_a_time', { at: dueTimeOf(cut) }) : undefined;
}

/** A revert that goes on its change's approval, and that no person has looked at since. */
export const isAutomatic = ({ origin, decision }: Approval): boolean =>
  origin?.kind === 'revert' && decision?.under !== undefined;

/** Why the old value may no longer be the one to go back to, though the live value is as it was left. */
export function whyInDoubt(owed: Owed | undefined): Sentence | undefined {
  if (owed?.outlivesEarlier) return say('revert_outlived');
  return owed?.overlaidBy?.length ? say('changed_since') : undefined;
}

export const ASKS_AFRESH: ApprovalResult = {
  code: 'revert_overtaken',
  message: 'Another change to its target began or ended first, so a person is asked afresh.',
};

/** Why an unsent temporary change, or its revert, may no longer go. */
export function whyTooLate(
  { policy, approvals }: GateState,
  approval: Approval,
  nowMs: number,
): [Ending, ApprovalResult] | undefined {
  if (nowMs >= firstUntilMsOf(approval)) {
    const message = 'The time at which it was to be reverted came before it was made.';
    return ['expired', { code: 'until_passed', message }];
  }
  if (!isAutomatic(approval)) return undefined;
  const owed = approvals.reverts.owed.get(takesBack(approval) ?? '');
  if (whyInDoubt(owed)) return ['cancelled', ASKS_AFRESH];
  if (!policy.isFrozen) return undefined;
  const message = 'Writes were frozen before it was sent, so a person is asked instead.';
  return ['cancelled', { code: 'frozen_first', message }];
}
