import { asMember } from '#libs/identity';
import {
  accept,
  type Actor,
  backOffMs,
  cleanText,
  type Decision,
  MINUTE_MS,
  notFound,
  Refusal,
  refuse,
  SECOND_MS,
  type Sentence,
} from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import {
  type Approval,
  approversOf,
  grantUnder,
  isWaiting,
  wasSent,
} from '../approvals/approval.rules.js';
import { ended } from '../approvals/ending.rules.js';
import { actorReaches, mayDecide } from '../approvals/reach.rules.js';
import { blockedBy } from '../approvals/request.rules.js';
import { say } from '../gate.sentences.js';
import type { GateState } from '../gate.state.js';
import { whyTwo } from '../policy/two-approvers.rules.js';
import { reversalRequested, type ReversalRequest } from './request-reversal.rules.js';
import type { ReversalEvent } from './reversal.events.js';
import { madeOver, type Owed } from './schedule.rules.js';
import { ASKS_AFRESH, whyInDoubt, whyMayNotKeep } from './temporary.rules.js';

type Outcome = Decision<ApprovalEvent | ReversalEvent>;

const RETRY_MS = { first: 5 * SECOND_MS, most: 30 * MINUTE_MS };
// About a minute and a quarter, and about a day.
const POSTPONEMENTS = { beforeTelling: 4, most: 56 };

const NO_REVERT = new Refusal(409, 'no_revert', 'No revert of this change is scheduled.');
const UNDER_WAY = new Refusal(
  409,
  'revert_under_way',
  'The revert is already being made. Once it is done, undo it to have the change again.',
);

/** Unless another node, or a person, has got to it since. */
export function dueRevert(state: GateState, approvalId: string, nowMs: number): Owed | undefined {
  const owed = state.approvals.reverts.owed.get(approvalId);
  return owed && !owed.revertId && nowMs >= owed.dueAtMs ? owed : undefined;
}

function whyAPersonDecides(
  state: GateState,
  owed: Owed,
  { change, draft }: ReversalRequest,
): Sentence | undefined {
  const doubt = whyInDoubt(owed);
  if (doubt) return doubt;
  if (change.revision < state.approvals.reverts.restoredAtRevision) return say('revert_restored');
  if (state.policy.isFrozen) return say('revert_frozen');
  const approvers = approversOf(change);
  const mayStill = (id: string): boolean => mayDecide(state, id, change);
  if (approvers.length === 0 || !approvers.every(mayStill)) return say('revert_approver_gone');
  const needsTwo = approvers.length < 2 ? whyTwo(state.policy, draft) : undefined;
  return needsTwo ?? (owed.wasTried ? say('revert_stopped') : undefined);
}

/** Makes the revert an approval: granted on the change's own decision, or else pending. */
export function startRevert(state: GateState, request: ReversalRequest, nowMs: number): Outcome {
  const { approvalId, change, draft } = request;
  const owed = dueRevert(state, change.id, nowMs);
  if (!owed) return accept();
  const why = draft.changedSince ?? whyAPersonDecides(state, owed, request);
  const requested = reversalRequested(state, request, { kind: 'revert', why }, nowMs);
  return why ? accept(requested) : accept(requested, grantUnder(change, approvalId));
}

/** While a write to its targets has no outcome, nothing says that the old value is back to stay. */
function whyUnsettled({ approvals }: GateState, { targets }: Owed): Refusal | undefined {
  const own = new Set(targets);
  const write = approvals.open.find(
    (each) => wasSent(each) && each.proposal.targets.some((target) => own.has(target)),
  );
  return write && blockedBy(write.id);
}

/** A later change's revert would now bring this one back, which a card that already waits does not say. */
function endUnneeded(state: GateState, owed: Owed): Outcome {
  const { open, reverts } = state.approvals;
  const outdated = madeOver(reverts, owed).flatMap(({ revertId = '' }) => open.get(revertId) ?? []);
  return accept<ApprovalEvent | ReversalEvent>(
    { type: 'RevertEnded', data: { approvalId: owed.approvalId, outcome: 'unneeded' } },
    ...outdated.filter(isWaiting).map((revert) => ended(state, revert, 'cancelled', ASKS_AFRESH)),
  );
}

/**
 * Takes a revert as it stood before its preview, which was refused. An outage or a connection that
 * needs renewing is worth waiting out.
 */
export function setBack(
  state: GateState,
  { approvalId, overlaidBy }: Pick<Owed, 'approvalId' | 'overlaidBy'>,
  refusal: Refusal,
  nowMs: number,
): Outcome {
  const owed = dueRevert(state, approvalId, nowMs);
  // A write that landed during the preview outdates it. The revert stays due, and is previewed again.
  if (!owed || owed.overlaidBy?.join() !== overlaidBy?.join()) return accept();
  const hindrance = refusal.code === 'no_change' ? whyUnsettled(state, owed) : refusal;
  if (!hindrance) return endUnneeded(state, owed);
  const { status, code, message, retryAfterSeconds = 0 } = hindrance;
  const why = { approvalId, code, message: cleanText(message) };
  const mayPass = status === 409 || status === 429 || status >= 500;
  if (!mayPass || owed.postponements >= POSTPONEMENTS.most) {
    return accept({ type: 'RevertEnded', data: { ...why, outcome: 'failed' } });
  }
  const waitMs = Math.max(backOffMs(RETRY_MS, owed.postponements), retryAfterSeconds * SECOND_MS);
  // A platform can ask for a wait of hours, which is worth telling of at once.
  const isLate =
    !owed.wasToldLate &&
    (owed.postponements >= POSTPONEMENTS.beforeTelling || waitMs > 2 * MINUTE_MS);
  return accept({ type: 'RevertPostponed', data: { ...why, retryAtMs: nowMs + waitMs, isLate } });
}

/** A person cancels the revert, so that the change stays. */
export const keepChange = (state: GateState, actor: Actor, change: Approval): Outcome =>
  asMember(state, actor, 'decide', (): Outcome => {
    if (!actorReaches(state, actor, change)) return refuse(notFound('approval'));
    const owed = state.approvals.reverts.owed.get(change.id);
    if (!owed) return change.revert?.status === 'kept' ? accept() : refuse(NO_REVERT);
    const revert = state.approvals.open.get(owed.revertId ?? '');
    if (revert && !isWaiting(revert)) return refuse(UNDER_WAY);
    const refusal = whyMayNotKeep(state, actor, change.id);
    if (refusal) return refuse(refusal);
    const result = { code: 'change_kept', message: 'A person chose to keep the change.' };
    return accept<ApprovalEvent | ReversalEvent>(
      { type: 'RevertEnded', data: { approvalId: change.id, outcome: 'kept' } },
      ...(revert ? [ended(state, revert, 'cancelled', result)] : []),
    );
  });
