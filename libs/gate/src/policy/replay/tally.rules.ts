import { toTimestamp } from '#libs/kernel';
import type { Approval } from '../../approvals/approval.rules.js';
import type { Policy } from '../policy.slice.js';
import { whyTwo } from '../two-approvers.rules.js';
import type { PolicyReplay, Replayed } from './replay.schema.js';
import { asAsked } from './simulation.rules.js';

const MOST_LISTED = 20;

function inFactOf({ status, edits, decision }: Approval): Replayed['inFact'] {
  if (status === 'rejected') return 'rejected';
  if (edits.length > 0) return 'edited';
  if (!decision) return 'undecided';
  return decision.memberId === null ? 'unasked' : 'approved';
}

function itemOf(approval: Approval): Replayed {
  const { id, tool, requestedAtMs } = approval;
  const { summary, subjects, changes, exposure } = asAsked(approval).proposal.preview;
  const change = (changes.length === 1 && changes[0]) || null;
  const at = toTimestamp(requestedAtMs);
  return { id, at, tool, summary, subjects, change, exposure, inFact: inFactOf(approval) };
}

class Newest {
  private count = 0;
  private readonly kept: Approval[] = [];

  add(approval: Approval): void {
    if (++this.count > MOST_LISTED) this.kept.shift();
    this.kept.push(approval);
  }

  get list(): PolicyReplay['unasked'] {
    return { count: this.count, items: this.kept.map(itemOf).reverse() };
  }
}

/** Sets what would have happened to each write beside what did. */
export class Tally {
  private readonly counts = { writes: 0, askedInFact: 0, wouldAsk: 0 };
  private readonly objected = new Newest();
  private readonly unasked = new Newest();
  private readonly twoApprovers = new Newest();

  constructor(private readonly policy: Policy) {}

  add(approval: Approval, wouldRunUnasked: boolean): void {
    // A plan's item or a revert was decided with its parent, which is counted.
    if (approval.decision?.under !== undefined) return;
    const inFact = inFactOf(approval);
    this.counts.writes++;
    if (approval.keyId !== null) {
      if (inFact !== 'unasked') this.counts.askedInFact++;
      if (!wouldRunUnasked) this.counts.wouldAsk++;
    }
    if (wouldRunUnasked) {
      this.unasked.add(approval);
      if (inFact === 'rejected' || inFact === 'edited') this.objected.add(approval);
    } else if (whyTwo(this.policy, approval)) this.twoApprovers.add(approval);
  }

  get totals(): Omit<PolicyReplay, 'since' | 'isPartial'> {
    const { counts } = this;
    return {
      ...counts,
      saved: counts.askedInFact - counts.wouldAsk,
      objected: this.objected.list,
      unasked: this.unasked.list,
      twoApprovers: this.twoApprovers.list,
    };
  }
}
