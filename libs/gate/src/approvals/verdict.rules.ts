import { asMember } from '#libs/identity';
import {
  accept,
  type Actor,
  type Decision,
  digestOf,
  type JsonObject,
  Refusal,
  refuse,
  SECOND_MS,
} from '#libs/kernel';
import type { GateState } from '../gate.state.js';
import { feesOf, inHand } from '../plans/plan-ending.rules.js';
import { itemsDropped } from '../plans/plan.rules.js';
import { consentOf, voterOn, whyTwo } from '../policy/two-approvers.rules.js';
import { whyMayNotKeep } from '../reversals/temporary.rules.js';
import type { ApprovalEvent, StoredProposal } from './approval.events.js';
import { type Approval, isWaiting } from './approval.rules.js';
import { ended, lapse, whyHeld } from './ending.rules.js';
import { keyReaches, memberReaches } from './reach.rules.js';

type Verdict = Decision<ApprovalEvent>;

const MAX_EDITS = 50;

/** State holds open approvals only, so the caller must look further to tell ended from absent. */
export const NOT_OPEN = new Refusal(409, 'approval_ended', 'This approval has already ended.');

export const TARGET_CHANGED = new Refusal(
  400,
  'edit_changes_target',
  'args: an edit may change values or drop rows, but not aim at something else. Reject it instead.',
);

const ALREADY_VOTED = new Refusal(
  409,
  'already_voted',
  'You gave the first of its two approvals. Someone else must give the second.',
);

/** The approval, and the version of it that the person was looking at. */
export interface Seen {
  readonly approvalId: string;
  readonly version: number;
}

export interface Edit extends Seen {
  readonly args: JsonObject;
  readonly proposal: StoredProposal;
  readonly note: string | null;
}

const alreadyDecided = ({ status }: Approval): Refusal =>
  new Refusal(409, 'already_decided', `This approval was already decided, and is ${status}.`);

/** Consent covers only what the approver saw, so a different proposal needs a fresh look. */
export function whyNotOpenTo(approval: Approval, version: number): Refusal | undefined {
  if (approval.status !== 'pending') return alreadyDecided(approval);
  return whyOutdated(approval, version);
}

function whyOutdated(approval: Approval, version: number): Refusal | undefined {
  if (version === approval.version) return undefined;
  const message = `version: the approval is at version ${approval.version}. Read it again.`;
  return new Refusal(409, 'version_outdated', message);
}

/** To reject a revert keeps the change, and to edit it keeps any part. */
const whyMayNotThwart = (
  state: GateState,
  actor: Actor,
  { origin }: Approval,
): Refusal | undefined =>
  origin?.kind === 'revert' ? whyMayNotKeep(state, actor, origin.approvalId) : undefined;

const onOpen = (
  state: GateState,
  actor: Actor,
  approvalId: string,
  nowMs: number,
  decide: (approval: Approval, memberId: string) => Verdict,
): Verdict =>
  asMember(state, actor, 'decide', (memberId): Verdict => {
    const approval = state.approvals.open.get(approvalId);
    if (!approval || !memberReaches(state, memberId, approval)) return refuse(NOT_OPEN);
    // The saga may not have got to it yet.
    const lapsed = isWaiting(approval) && lapse(state, approval, nowMs);
    return lapsed ? refuse(NOT_OPEN, lapsed) : decide(approval, memberId);
  });

export const approve = (state: GateState, actor: Actor, seen: Seen, nowMs: number): Verdict =>
  onOpen(state, actor, seen.approvalId, nowMs, (approval, memberId) => {
    const { approvalId, version } = seen;
    const refusal = whyNotOpenTo(approval, version);
    if (refusal) return refuse(refusal);
    const voterId = voterOn(state, approval);
    if (voterId === memberId && whyTwo(state.policy, approval)) return refuse(ALREADY_VOTED);
    return accept(consentOf(state, approval, { approvalId, memberId, version }, voterId));
  });

export const reject = (
  state: GateState,
  actor: Actor,
  { approvalId, version, reason }: Seen & { readonly reason: string },
  nowMs: number,
): Verdict =>
  onOpen(state, actor, approvalId, nowMs, (approval) => {
    // An approval that is held up can be taken back. One on its way has won the race.
    const write = inHand(state, approval);
    const isHeldUp = write.status === 'approved' && (write.setback ?? whyHeld(state, write));
    const refusal =
      (isHeldUp ? whyOutdated : whyNotOpenTo)(approval, version) ??
      whyMayNotThwart(state, actor, approval);
    if (refusal) return refuse(refusal);
    return accept(ended(state, write, 'rejected', { code: 'rejected', message: reason }));
  });

export function staysOnTarget(
  { proposal }: Approval,
  edited: Pick<StoredProposal, 'lane' | 'targets'>,
): boolean {
  // Nothing says which arguments of a tenant's own tool name its target, so a person may change any.
  if (proposal.definition) return edited.lane === proposal.lane;
  const targets = new Set(proposal.targets);
  return edited.lane === proposal.lane && edited.targets.every((target) => targets.has(target));
}

export const edit = (state: GateState, actor: Actor, change: Edit, nowMs: number): Verdict =>
  onOpen(state, actor, change.approvalId, nowMs, (approval, memberId) => {
    const { approvalId, version, args, proposal, note } = change;
    const refusal = whyNotOpenTo(approval, version) ?? whyMayNotThwart(state, actor, approval);
    if (refusal) return refuse(refusal);
    if (!staysOnTarget(approval, proposal)) return refuse(TARGET_CHANGED);
    const before = approval.proposal;
    const isSame =
      digestOf([args, proposal.plan, proposal.basisDigest]) ===
      digestOf([approval.args, before.plan, before.basisDigest]);
    if (isSame) return refuse(new Refusal(400, 'no_change', 'args: the edit changes nothing.'));
    if (approval.edits.length >= MAX_EDITS) {
      const message = `An approval can be edited ${MAX_EDITS} times. Approve or reject it.`;
      return refuse(new Refusal(409, 'too_many_edits', message));
    }
    const posting = feesOf(state, approval, itemsDropped(approval, change), 'release');
    const data = { approvalId, memberId, args, proposal, note, posting };
    return accept({ type: 'ApprovalEdited', data });
  });

export interface Settlement {
  readonly approvalId: string;
  readonly outcome: 'succeeded' | 'failed';
  readonly note?: string;
}

export const settle = (
  state: GateState,
  actor: Actor,
  { approvalId, outcome, note }: Settlement,
  nowMs: number,
): Verdict =>
  onOpen(state, actor, approvalId, nowMs, (named) => {
    const approval = named.status === 'unknown' ? inHand(state, named) : named;
    if (approval.status !== 'unknown') {
      const message = `Only an unknown outcome can be settled, and this is ${approval.status}.`;
      return refuse(new Refusal(409, 'not_unknown', message));
    }
    const seconds = Math.ceil(((approval.claim?.settleAtMs ?? 0) - nowMs) / SECOND_MS);
    if (seconds > 0) {
      const message = `The write may still be on its way. Look again in ${seconds} seconds.`;
      return refuse(new Refusal(409, 'too_early_to_settle', message, seconds));
    }
    const message = note ?? `A person looked, and settled it as ${outcome}.`;
    return accept(ended(state, approval, outcome, { code: 'settled', message }));
  });

/** The agent withdraws its own request. */
export function cancel(state: GateState, keyId: string, approvalId: string): Verdict {
  const approval = state.approvals.open.get(approvalId);
  if (approval?.keyId !== keyId || !keyReaches(state, keyId, approval)) return refuse(NOT_OPEN);
  const write = inHand(state, approval);
  if (!isWaiting(write)) return refuse(alreadyDecided(approval));
  const result = { code: 'cancelled_by_agent', message: 'The agent withdrew it.' };
  return accept(ended(state, write, 'cancelled', result));
}
