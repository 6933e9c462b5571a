import { type Approval, isApprovalEvent } from '#libs/gate';
import {
  DAY_MS,
  emptyWindow,
  forget,
  recallAll,
  type Recorded,
  remember,
  toMicros,
} from '#libs/kernel';
import { type AllowanceAuthority, whyNeverUnasked } from './allowance.rules.js';
import type { Authority, Case, Grant } from './authority.js';

/** By the values themselves, since `isCut` is only the tool's word. */
function onlyLowers({ isCut, steps, preview: { changes } }: Approval['proposal']): boolean {
  if (!isCut) return false;
  if (steps.length === 0)
    return changes.length > 0 && changes.every(({ after }) => after === 'paused');
  // A bid that was inherited has no amount of its own before, so the preview's is the one in force.
  return steps.every(({ beforeMicros, afterMicros }, index) => {
    const shown = changes[index]?.before;
    const inherited = typeof shown === 'object' && shown ? toMicros(shown.amount) : 0n;
    return BigInt(afterMicros) < (BigInt(beforeMicros) || inherited);
  });
}

/** The policy's option for pauses and cuts, by the verifier's own count. */
export class CutsAuthority implements Authority {
  readonly name = 'cut';
  private counted = emptyWindow<true>(DAY_MS);

  /** The allowance remembers people's objections, and the baselines that a cut must not reset. */
  constructor(private readonly allowance: AllowanceAuthority) {}

  isNamedBy({ data }: Grant): boolean {
    return data.memberId === null && data.asCut === true;
  }

  faultIn(write: Case): string | undefined {
    const reason = whyNeverUnasked(write) ?? this.whyNotCovered(write);
    return reason && `was not covered as a cut: ${reason}`;
  }

  see(event: Recorded): void {
    if (!isApprovalEvent(event)) return;
    if (event.type === 'ApprovalGranted' && this.isNamedBy(event)) {
      this.counted = remember(this.counted, event.data.approvalId, true, event.atMs);
    } else if (event.type === 'ApprovalEnded' && event.data.status !== 'succeeded') {
      this.counted = forget(this.counted, event.data.approvalId);
    }
  }

  private whyNotCovered({ approval, known, atMs }: Case): string | undefined {
    const { proposal, origin } = approval;
    const terms = known.policy.unaskedCuts;
    if (!terms) return 'the policy did not let cuts run unasked';
    if (origin || proposal.lanes) return 'a write of its kind always asks';
    if (!onlyLowers(proposal)) return 'it does more than pause or lower';
    if (proposal.steps.some(({ restartsWeek }) => restartsWeek))
      return "it restarts a budget's week";
    if (proposal.preview.alsoAffects.length > 0) return 'its budget is shared';
    const others = [...recallAll(this.counted, atMs)].filter(([id]) => id !== approval.id);
    if (others.length >= terms.maxPerDay)
      return `it goes over the ${terms.maxPerDay} allowed in 24 hours`;
    return this.allowance.whyObjected(approval, atMs);
  }
}
