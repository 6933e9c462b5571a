import { type Approval, isApprovalEvent, isPlan, itemsOf } from '#libs/gate';
import { lacking, memberMay } from '#libs/identity';
import { type Actor, type Recorded, toMicros } from '#libs/kernel';
import type { Case } from './authorities/authority.js';
import type { Known } from './known.rules.js';
import { isWatchPause } from './watch.rules.js';

function takesTwo({ policy: { twoApprovers = [] } }: Known, { proposal }: Approval): boolean {
  if (twoApprovers.length === 0) return false;
  const leftMicros = new Map(
    twoApprovers.map(({ currency, above }) => [currency, toMicros(above)]),
  );
  // A plan is judged by its items' sum in each currency.
  return (isPlan({ proposal }) ? itemsOf({ proposal }) : [{ proposal }]).some((write) => {
    const { exposure } = write.proposal.preview;
    const left = exposure ? leftMicros.get(exposure.currency) : undefined;
    if (!exposure || left === undefined) return true;
    leftMicros.set(exposure.currency, left - toMicros(exposure.amount));
    return toMicros(exposure.amount) > left;
  });
}

/** The rule of two approvers. It binds a write whatever else allows it, so it is no `Authority`. */
export class Votes {
  /** Of each open approval's present version, each as they last voted. */
  private readonly votersByApproval = new Map<string, Map<string, Actor>>();

  constructor(private readonly known: Known) {}

  faultInVote(
    approval: Approval,
    { actor, data }: Recorded<{ type: string; data: { memberId: string; version: number } }>,
  ): string | undefined {
    if (approval.status !== 'pending') return `is voted on while ${approval.status}`;
    if (data.version !== approval.version) {
      return `is voted on at version ${data.version}, but was at version ${approval.version}`;
    }
    const isOwn = actor.type === 'member' && actor.id === data.memberId;
    return isOwn && !lacking(this.known, actor, 'decide')
      ? undefined
      : `has a vote in the name of ${data.memberId} that no member with the right to decide cast`;
  }

  /** Asked at the grant, and again at each sending. */
  faultIn({ approval, grant: { data } }: Case): string | undefined {
    const { memberId, coApproverId, under } = data;
    if (coApproverId === undefined) {
      const plan = approval.origin?.kind === 'plan' && this.known.openApprovals.get(under ?? '');
      return takesTwo(this.known, plan || approval) && !isWatchPause(approval)
        ? 'lacks the two approvers that the policy asked for'
        : undefined;
    }
    if (memberId === null || memberId === coApproverId) return 'counts one person as two approvers';
    // A grant under an earlier decision is held to that decision's approvers.
    const voter = this.votersByApproval.get(under ?? approval.id)?.get(coApproverId);
    if (under === undefined && !voter) {
      return `names ${coApproverId} as its first approver, who did not approve that version`;
    }
    const door = voter?.type === 'member' ? voter.delegationId : undefined;
    if (door && !this.known.access.delegations.has(door)) {
      return `rests on a decision token or chat link of ${coApproverId} that was not in force`;
    }
    return memberMay(this.known.access, coApproverId, 'decide')
      ? undefined
      : `rests on ${coApproverId}, who was not a member with the right to decide`;
  }

  see(event: Recorded): void {
    if (!isApprovalEvent(event)) return;
    const { type, data } = event;
    if (type === 'ApprovalVoted') {
      const voters = this.votersByApproval.get(data.approvalId) ?? new Map<string, Actor>();
      this.votersByApproval.set(data.approvalId, voters.set(data.memberId, event.actor));
    } else if (type === 'ApprovalEdited' || type === 'ApprovalEnded') {
      this.votersByApproval.delete(data.approvalId);
    }
  }
}
