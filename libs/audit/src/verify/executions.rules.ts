import { type Approval, type ApprovalEvent, isApprovalEvent, isPlan, wasSent } from '#libs/gate';
import { lacking } from '#libs/identity';
import type { Recorded } from '#libs/kernel';
import { newAuthorities } from './authorities/authorities.rules.js';
import type { Authority, Grant } from './authorities/authority.js';
import type { Known } from './known.rules.js';
import { faultInKeyReach, faultInMemberReach } from './reach.rules.js';
import { Votes } from './votes.rules.js';
import { faultInWatchGrant, faultInWatchRequest } from './watch.rules.js';

type Of<Type> = Recorded<Extract<ApprovalEvent, { type: Type }>>;

const UNALLOWED = 'without an approval or an allowance';

function leaves({ proposal }: Approval, targets: readonly string[]): boolean {
  const approved = new Set(proposal.targets);
  return targets.some((target) => !approved.has(target));
}

/** A plan is never sent itself, and `PlanAuthority` holds it to what its items did. */
const succeedsUnsent = (approval: Approval, { data }: Of<'ApprovalEnded'>): boolean =>
  data.status === 'succeeded' &&
  (isPlan(approval) ? data.result.code === 'settled' : !wasSent(approval));

function faultInRequest({ actor, data }: Of<'ApprovalRequested'>): string | undefined {
  const isTheServices = actor.type === 'system' && data.origin !== undefined && !data.memberId;
  const isDisguised = data.keyId === null && actor.type !== 'member' && !isTheServices;
  return isDisguised ? "passes for a member's own write" : undefined;
}

/** Follows each approval, and checks that every step it takes was open to it. */
export class Executions {
  private readonly authorities: readonly Authority[];
  private readonly votes: Votes;
  private readonly grants = new Map<string, Grant>();
  /** How often a write was sent, by what allowed it. */
  readonly sent: Record<string, number>;
  /** Writes that a person says were made in a part of the log that a restore lost. */
  settledAfterRestore = 0;

  constructor(private readonly known: Known) {
    this.authorities = newAuthorities(known);
    this.sent = Object.fromEntries(this.authorities.map(({ name }) => [name, 0]));
    this.votes = new Votes(known);
  }

  faultIn(event: Recorded): string | undefined {
    const own = isApprovalEvent(event)
      ? this.known.openApprovals.get(event.data.approvalId)
      : undefined;
    for (const authority of this.authorities) {
      const found = authority.faultInEvent?.(event, own);
      if (found) return found;
    }
    if (!isApprovalEvent(event)) return undefined;
    const { approvalId } = event.data;
    const approval = this.known.openApprovals.get(approvalId);
    let fault: string | undefined = 'was never requested, or has already ended';
    if (approval) fault = this.faultInStep(approval, event);
    else if (event.type === 'ApprovalRequested') {
      const isWatch = event.data.origin?.kind === 'watch';
      fault = isWatch ? faultInWatchRequest(event, this.known) : faultInRequest(event);
    }
    return fault && `approval ${approvalId} ${fault}`;
  }

  /** Call it with each sound event, before `known` sees it. */
  see(event: Recorded): void {
    const isStep = isApprovalEvent(event);
    const approval = isStep ? this.known.openApprovals.get(event.data.approvalId) : undefined;
    for (const authority of this.authorities) authority.see?.(event, approval);
    if (!isStep || !approval) return;
    this.votes.see(event);
    if (event.type === 'ApprovalGranted') this.grants.set(approval.id, event);
    const grant = this.grants.get(approval.id);
    const name = event.type === 'ExecutionSending' && grant && this.authorityOf(grant)?.name;
    if (name) this.sent[name] = (this.sent[name] ?? 0) + 1;
    if (event.type !== 'ApprovalEnded') return;
    if (succeedsUnsent(approval, event)) this.settledAfterRestore++;
    this.grants.delete(approval.id);
  }

  private authorityOf(grant: Grant): Authority | undefined {
    return this.authorities.find((authority) => authority.isNamedBy(grant));
  }

  private faultInStep(approval: Approval, event: Recorded<ApprovalEvent>): string | undefined {
    const { status } = approval;
    switch (event.type) {
      case 'ApprovalRequested':
        return 'is requested a second time';
      case 'ApprovalEdited':
        if (status !== 'pending') return 'is edited after it was decided';
        if (faultInMemberReach(this.known, approval, [event.data.memberId])) {
          return 'is edited by a member who was limited to other clients';
        }
        // A person may change any argument of a tenant's own tool.
        return !approval.proposal.definition && leaves(approval, event.data.proposal.targets)
          ? 'is edited to aim at another target'
          : undefined;
      case 'ApprovalVoted':
        return this.votes.faultInVote(approval, event);
      case 'ApprovalGranted':
        return this.faultInGrant(approval, event);
      case 'ExecutionClaimed':
        if (status === 'pending') return `is executed ${UNALLOWED}`;
        return wasSent(approval) || status === 'unknown' ? 'is taken to be sent again' : undefined;
      case 'ExecutionSending':
        return this.faultInSending(approval, event);
      case 'ExecutionDeferred':
        if (status === 'pending') return `is queued ${UNALLOWED}`;
        return status === 'unknown' ? 'is queued again, though it may have landed' : undefined;
      case 'ExecutionUnconfirmed': {
        // A restore doubts all that was open, since any of it may have been sent after the backup.
        const isDoubted = event.data.isUnknown && approval.revision < this.known.restoredAtRevision;
        const followsItem = isPlan(approval) && !event.data.isForgotten;
        return wasSent(approval) || isDoubted || followsItem
          ? undefined
          : 'is checked, but was never sent';
      }
      case 'ApprovalEnded': {
        if (!succeedsUnsent(approval, event)) return undefined;
        const isSettled = status === 'unknown' && !lacking(this.known, event.actor, 'decide');
        return isSettled ? undefined : 'succeeds, but was never sent';
      }
      default:
        return undefined;
    }
  }

  private faultInGrant(approval: Approval, grant: Grant): string | undefined {
    if (approval.status !== 'pending') return `is granted while ${approval.status}`;
    const { version } = grant.data;
    if (version !== approval.version) {
      return `is granted at version ${version}, but was at version ${approval.version}`;
    }
    return faultInWatchGrant(approval, grant) ?? this.faultInConsent(approval, grant, grant.atMs);
  }

  private faultInSending(
    approval: Approval,
    { atMs, data: { claimId, narrowedTo } }: Of<'ExecutionSending'>,
  ): string | undefined {
    const grant = this.grants.get(approval.id);
    if (!grant) return `is sent ${UNALLOWED}`;
    if (wasSent(approval)) return 'is sent a second time';
    if (approval.status !== 'executing' || approval.claim?.id !== claimId) {
      return 'is sent without a claim';
    }
    // A freeze stops agents, and not a member's own write such as a pause.
    if (this.known.policy.isFrozen && approval.keyId !== null) return 'is sent during a freeze';
    if (narrowedTo && leaves(approval, narrowedTo.targets)) {
      return 'is sent to a target that was not approved';
    }
    return this.faultInConsent(approval, grant, atMs);
  }

  /** What must hold both when a write is granted and when it is sent. */
  private faultInConsent(approval: Approval, grant: Grant, atMs: number): string | undefined {
    const { known } = this;
    if (!(atMs < approval.expiresAtMs)) return 'had expired';
    if (approval.keyId !== null && known.access.keys.get(approval.keyId)?.access !== 'write') {
      return 'came from a key that was revoked, unknown or read-only';
    }
    const { memberId, coApproverId } = grant.data;
    const trespass =
      faultInKeyReach(known, approval) ??
      faultInMemberReach(known, approval, [memberId, coApproverId]);
    if (trespass) return trespass;
    const authority = this.authorityOf(grant);
    if (!authority) return 'is granted by nothing that this version knows';
    const write = { approval, grant, known, atMs };
    return authority.faultIn(write) ?? this.votes.faultIn(write);
  }
}
