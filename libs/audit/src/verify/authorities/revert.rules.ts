import {
  type Approval,
  isApprovalEvent,
  isReversalEvent,
  type Preview,
  type ReversalEvent,
} from '#libs/gate';
import { lacking } from '#libs/identity';
import { digestOf, type Recorded } from '#libs/kernel';
import type { Known } from '../known.rules.js';
import type { Authority, Case, Grant } from './authority.js';
import { faultUnder } from './under.rules.js';

type Shown = Preview['changes'][number];

/** A temporary change that was made, and whose revert has not ended. */
interface InForce {
  readonly change: Approval;
  readonly landed: ReadonlySet<string>;
  /** The one revert that its approval has been used for. */
  revertId?: string;
  /** Set once a revert or an undo has landed whole, as it was proposed. */
  backAs?: 'reverted' | 'undone';
}

const moveOf = ({ field, subject }: Shown, from: Shown['before'], to: Shown['after']): string =>
  digestOf([field, subject.kind, subject.id, from, to]);

function isReverse({ change, landed }: InForce, { tool, proposal }: Approval): boolean {
  const seen = change.proposal.preview.changes;
  const ways = new Set(seen.map((shown) => moveOf(shown, shown.after, shown.before)));
  const { changes } = proposal.preview;
  return (
    tool === change.tool &&
    proposal.lane === change.proposal.lane &&
    changes.length === proposal.targets.length &&
    proposal.targets.every((target) => landed.has(target)) &&
    changes.every((shown) => ways.has(moveOf(shown, shown.before, shown.after)))
  );
}

function reversalIn({
  origin,
}: Approval): { changeId: string; backAs: InForce['backAs'] } | undefined {
  if (origin?.kind !== 'revert' && origin?.kind !== 'undo') return undefined;
  return { changeId: origin.approvalId, backAs: origin.kind === 'undo' ? 'undone' : 'reverted' };
}

/** Whoever approves a temporary change approves one write more: its exact reverse, at its time. */
export class RevertAuthority implements Authority {
  readonly name = 'revert';
  private readonly inForce = new Map<string, InForce>();
  /** When each temporary change landed, until its revert is scheduled in that same append. */
  private readonly unscheduledAtMs = new Map<string, number>();

  constructor(private readonly known: Known) {}

  isNamedBy({ data }: Grant): boolean {
    return this.inForce.has(data.under ?? '');
  }

  faultIn(write: Case): string | undefined {
    const { approval, grant, known, atMs } = write;
    const earlier = this.inForce.get(grant.data.under ?? '') as InForce;
    const { id, decision, proposal, revision } = earlier.change;
    const { origin } = approval;
    if (origin?.kind !== 'revert' || origin.approvalId !== id || approval.edits.length > 0) {
      return `rests on the temporary change ${id}, but is not its revert`;
    }
    const unfounded = faultUnder(id, decision, write);
    if (unfounded) return unfounded;
    if ((earlier.revertId ?? approval.id) !== approval.id) return `reverts ${id} a second time`;
    if (!(atMs >= Date.parse(proposal.preview.revert?.at ?? ''))) return `reverts ${id} early`;
    if (known.policy.isFrozen) return 'reverts unasked during a freeze';
    if (revision < known.restoredAtRevision) return 'reverts unasked what a restore put in doubt';
    return isReverse(earlier, approval)
      ? undefined
      : `is not the reverse of what the approver of ${id} saw`;
  }

  faultInEvent(event: Recorded, approval: Approval | undefined): string | undefined {
    for (const [id, atMs] of this.unscheduledAtMs) {
      if (event.atMs !== atMs) return `the revert of ${id} was never scheduled`;
    }
    if (isReversalEvent(event)) {
      const fault = this.faultInAftermath(event);
      return fault && `the revert of ${event.data.approvalId} ${fault}`;
    }
    if (!approval || !isApprovalEvent(event)) return undefined;
    const { origin } = approval;
    if (event.type === 'ApprovalEdited' && origin?.kind === 'revert') {
      const tookTwo = this.inForce.get(origin.approvalId)?.change.decision?.coApproverId;
      if (tookTwo && lacking(this.known, event.actor, 'manage_policy')) {
        return `approval ${approval.id} reverts what two people approved, and is edited by no admin`;
      }
    }
    const { revert } = approval.proposal.preview;
    const isUnasked = event.type === 'ApprovalGranted' && event.data.memberId === null;
    if (isUnasked && reversalIn(approval)) {
      return `approval ${approval.id} takes a change back, but no person approved it`;
    }
    if (!revert) return undefined;
    if (isUnasked) return `approval ${approval.id} is temporary, but no person approved it`;
    return event.type === 'ExecutionSending' && event.atMs >= Date.parse(revert.at)
      ? `approval ${approval.id} is sent after it was to be reverted`
      : undefined;
  }

  see(event: Recorded, approval: Approval | undefined): void {
    if (isReversalEvent(event)) {
      if (event.type === 'RevertScheduled') this.unscheduledAtMs.delete(event.data.approvalId);
      if (event.type === 'RevertEnded') this.inForce.delete(event.data.approvalId);
    }
    if (!approval || !isApprovalEvent(event)) return;
    const { type, data } = event;
    const earlier = type === 'ApprovalGranted' && this.inForce.get(data.under ?? '');
    if (earlier) earlier.revertId = approval.id;
    if (type !== 'ApprovalEnded' || data.status !== 'succeeded') return;
    const reversal = reversalIn(approval);
    const undone = reversal && this.inForce.get(reversal.changeId);
    const { args, originalArgs = args } = approval;
    if (
      undone &&
      data.result.code !== 'partly_applied' &&
      digestOf(args) === digestOf(originalArgs)
    ) {
      undone.backAs = reversal.backAs;
    }
    if (!approval.proposal.preview.revert) return;
    const landed = new Set((approval.claim?.narrowedTo ?? approval.proposal).targets);
    for (const target of data.unappliedTargets ?? []) landed.delete(target);
    this.inForce.set(approval.id, { change: approval, landed });
    this.unscheduledAtMs.set(approval.id, event.atMs);
  }

  /** A revert that is wrongly called off, or said to be done, makes a temporary change last. */
  private faultInAftermath({
    type,
    data,
    actor,
    atMs,
  }: Recorded<ReversalEvent>): string | undefined {
    if (type === 'ChangeUndone') return undefined;
    const { change, backAs } = this.inForce.get(data.approvalId) ?? {};
    if (!change) return 'is not owed';
    const dueAtMs = Date.parse(change.proposal.preview.revert?.at ?? '');
    if (type === 'RevertScheduled') {
      const isAsApproved = data.dueAtMs === dueAtMs;
      return isAsApproved ? undefined : 'is scheduled for another time than was approved';
    }
    if (type === 'RevertPostponed')
      return atMs < dueAtMs ? 'is put off before its time' : undefined;
    const { outcome } = data;
    if (outcome === 'kept') {
      const permission = change.decision?.coApproverId ? 'manage_policy' : 'decide';
      return lacking(this.known, actor, permission)
        ? `is cancelled by someone without the "${permission}" permission`
        : undefined;
    }
    if (outcome === 'unneeded' || outcome === 'failed') {
      return atMs < dueAtMs ? `ends as ${outcome} before its time` : undefined;
    }
    return outcome === backAs ? undefined : `ends as ${outcome}, but the change was not taken back`;
  }
}
