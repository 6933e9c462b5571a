import { asMember } from '#libs/identity';
import { type Actor, answer, type Decision, notFound, Refusal, refuse } from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import { actorReaches } from '../approvals/reach.rules.js';
import { whyBlocked } from '../approvals/request.rules.js';
import { say } from '../gate.sentences.js';
import type { GateState } from '../gate.state.js';
import { takesBack } from './aftermath.rules.js';
import { reversalRequested, type ReversalRequest } from './request-reversal.rules.js';

export function whyNotUndoable({ status, undo, revert }: Approval): Refusal | undefined {
  if (status !== 'succeeded') {
    const message = `Only a change that was made can be undone, and this is ${status}.`;
    return new Refusal(409, 'nothing_to_undo', message);
  }
  const by = undo?.isDone ? undo : revert?.status === 'reverted' && revert;
  if (!by) return undefined;
  const message = `This change was already taken back, by approval ${by.approvalId}.`;
  return new Refusal(409, 'already_undone', message);
}

/** The undo or the revert that is already under way: a second tap, or a colleague's. The older, if both are. */
export const openReversalOf = ({ approvals }: GateState, changeId: string): string | undefined =>
  approvals.open
    .valueSeq()
    .filter((approval) => takesBack(approval) === changeId)
    .minBy(({ revision }) => revision)?.id;

/** Replies with the id of the approval that would take the change back. */
export const requestUndo = (
  state: GateState,
  actor: Actor,
  request: ReversalRequest,
  nowMs: number,
): Decision<ApprovalEvent, string> =>
  asMember(state, actor, 'decide', (memberId): Decision<ApprovalEvent, string> => {
    const { approvalId, change, draft } = request;
    if (!actorReaches(state, actor, change)) return refuse(notFound('approval'));
    const twin = openReversalOf(state, change.id);
    if (twin) return answer(twin);
    const blocked = whyBlocked(state, draft.proposal);
    if (blocked) return refuse(blocked);
    const why = draft.changedSince ?? say('undo_asks');
    return answer(
      approvalId,
      reversalRequested(state, request, { kind: 'undo', memberId, why }, nowMs),
    );
  });
