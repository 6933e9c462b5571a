import { asMember } from '#libs/identity';
import { type Actor, answer, type Decision, digestOf, refuse } from '#libs/kernel';
import type { GateState } from '../gate.state.js';
import { consentOf } from '../policy/two-approvers.rules.js';
import type { ApprovalEvent, ApprovalRequest } from './approval.events.js';
import type { Approval } from './approval.rules.js';
import { memberReaches, NO_LONGER_IN_REACH } from './reach.rules.js';
import { askedAt, NO_KEY, whyBlocked } from './request.rules.js';
import { approve } from './verdict.rules.js';

export type MemberWrite = Pick<ApprovalRequest, 'tool' | 'args' | 'reason' | 'proposal'> & {
  readonly approvalId: string;
};

/** The same write, asked for by a member and still on its way: a second tap, or a colleague's. */
function twinOf({ approvals }: GateState, { tool, args }: MemberWrite): Approval | undefined {
  return approvals.open.find(
    (open) =>
      open.keyId === null &&
      !open.origin &&
      open.tool === tool &&
      digestOf(open.args) === digestOf(args),
  );
}

/** A member asks for a write and gives it their approval in one append. Replies with its id. */
export const requestAndGrant = (
  state: GateState,
  actor: Actor,
  write: MemberWrite,
  nowMs: number,
): Decision<ApprovalEvent, string> =>
  asMember(state, actor, 'decide', (memberId): Decision<ApprovalEvent, string> => {
    if (!memberReaches(state, memberId, write)) return refuse(NO_LONGER_IN_REACH);
    const blocked = whyBlocked(state, write.proposal);
    if (blocked) return refuse(blocked);
    const twin = twinOf(state, write);
    if (twin) {
      // If it waits for a second person, and nothing has changed since, this is that approval.
      const isSame = twin.proposal.basisDigest === write.proposal.basisDigest;
      const seen = { approvalId: twin.id, version: twin.version };
      return answer(twin.id, ...(isSame ? approve(state, actor, seen, nowMs).events : []));
    }
    const { approvalId } = write;
    return answer<string, ApprovalEvent>(
      approvalId,
      {
        type: 'ApprovalRequested',
        data: { ...write, ...NO_KEY, memberId, ...askedAt(state, nowMs) },
      },
      consentOf(state, write, { approvalId, memberId, version: 1 }),
    );
  });
