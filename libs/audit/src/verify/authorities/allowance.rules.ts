import { type Approval, isApprovalEvent, isPlan, type Step } from '#libs/gate';
import {
  DAY_MS,
  emptyWindow,
  forget,
  recall,
  type Recorded,
  remember,
  RollingSum,
  toMicros,
} from '#libs/kernel';
import type { Authority, Case, Grant } from './authority.js';

export function whyNeverUnasked({ approval, known, atMs }: Case): string | undefined {
  const key = known.access.keys.get(approval.keyId ?? '');
  if (!key) return "it is a member's own write";
  if (atMs >= (key.expiresAtMs ?? Infinity)) return 'its key had expired';
  return approval.proposal.allowable ? undefined : 'a write of its kind always asks';
}

const spenderOf = ({ proposal }: Approval): string => proposal.spender ?? proposal.lane;

/** The policy's allowance, by the verifier's own count of what it has been used for. */
export class AllowanceAuthority implements Authority {
  readonly name = 'allowance';
  private readonly usedByCurrency = new Map<string, RollingSum>();
  /** The open approvals whose exposure is in those sums, and since when. */
  private readonly countedAtMs = new Map<string, number>();
  private drifts = emptyWindow<{ from: string; to: string }>(30 * DAY_MS);
  private objections = emptyWindow<true>(7 * DAY_MS);
  private cutSpenders = emptyWindow<true>(7 * DAY_MS);
  private weekRestarts = emptyWindow<true>(7 * DAY_MS);

  isNamedBy({ data }: Grant): boolean {
    return data.memberId === null;
  }

  faultIn(write: Case): string | undefined {
    const reason = whyNeverUnasked(write) ?? this.whyNotCovered(write);
    return reason && `was not covered by an allowance: ${reason}`;
  }

  see(event: Recorded, approval: Approval | undefined): void {
    if (!isApprovalEvent(event)) return;
    const { type, data, atMs } = event;
    if (type === 'ApprovalRequested' && data.origin?.kind === 'undo') {
      this.objectTo(data.proposal.targets, atMs);
    }
    if (!approval) return;
    if (type === 'ApprovalGranted' && data.asCut) {
      this.cutSpenders = remember(this.cutSpenders, spenderOf(approval), true, atMs);
    } else if (type === 'ApprovalGranted' && this.isNamedBy(event)) {
      this.countedAtMs.set(approval.id, atMs);
      this.count(approval, atMs, 1n);
    }
    if (type === 'ApprovalEdited' || (type === 'ApprovalEnded' && data.status === 'rejected')) {
      // An edit of a plan objects only to the items that it drops.
      const kept = new Set(type === 'ApprovalEdited' && isPlan(data) ? data.proposal.targets : []);
      this.objectTo(
        approval.proposal.targets.filter((each) => !kept.has(each)),
        atMs,
      );
    }
    if (type !== 'ApprovalEnded') return;
    const countedAtMs = this.countedAtMs.get(approval.id);
    if (data.status === 'succeeded') this.landed(approval, data.unappliedTargets ?? [], atMs);
    else if (countedAtMs !== undefined) this.count(approval, countedAtMs, -1n);
    this.countedAtMs.delete(approval.id);
  }

  whyObjected({ proposal }: Approval, atMs: number): string | undefined {
    return proposal.targets.some((target) => recall(this.objections, target, atMs))
      ? 'a person rejected, edited or undid a write to its target in the week before'
      : undefined;
  }

  private objectTo(targets: readonly string[], atMs: number): void {
    for (const target of targets) this.objections = remember(this.objections, target, true, atMs);
  }

  private whyNotCovered({ approval, known, atMs }: Case): string | undefined {
    const { isCut, steps, preview } = approval.proposal;
    if (!preview.exposure) return 'a write of its kind always asks';
    const { amount, currency } = preview.exposure;
    const terms = known.policy.allowances.find((each) => each.currency === currency);
    if (!terms) return `the policy had none in ${currency}`;
    const micros = toMicros(amount);
    if (micros < 0n) return 'its exposure is negative';
    if (micros > toMicros(terms.threshold)) {
      return `${amount} ${currency} is over the threshold of ${terms.threshold}`;
    }
    const isCounted = atMs - (this.countedAtMs.get(approval.id) ?? -Infinity) < DAY_MS;
    if (this.used(currency).at(atMs) + (isCounted ? 0n : micros) > toMicros(terms.dailyCap)) {
      return `it goes over the daily cap of ${terms.dailyCap} ${currency}`;
    }
    const objection = this.whyObjected(approval, atMs);
    if (objection) return objection;
    if (!isCut && recall(this.cutSpenders, spenderOf(approval), atMs)) {
      return 'it is a rise where a cut ran unasked in the week before';
    }
    if (steps.some((step) => this.isTooFar(step, terms.maxStepPercent, atMs))) {
      return `it moves a value more than ${terms.maxStepPercent}% from its baseline`;
    }
    return steps.some((step) => step.restartsWeek && recall(this.weekRestarts, step.target, atMs))
      ? "it restarts a budget's week for the second time in seven days"
      : undefined;
  }

  private used(currency: string): RollingSum {
    const sum = this.usedByCurrency.get(currency) ?? new RollingSum(DAY_MS);
    this.usedByCurrency.set(currency, sum);
    return sum;
  }

  private count({ proposal }: Approval, atMs: number, sign: bigint): void {
    const { exposure } = proposal.preview;
    if (exposure) this.used(exposure.currency).add(atMs, sign * toMicros(exposure.amount));
  }

  private baselineOf({ target, beforeMicros }: Step, atMs: number): string {
    const drift = recall(this.drifts, target, atMs);
    return drift?.to === beforeMicros ? drift.from : beforeMicros;
  }

  private isTooFar(step: Step, percent: number, atMs: number): boolean {
    const baseline = BigInt(this.baselineOf(step, atMs));
    const [after, room] = [BigInt(step.afterMicros) * 100n, baseline * BigInt(percent)];
    return baseline === 0n || after > baseline * 100n + room || after < baseline * 100n - room;
  }

  private landed(approval: Approval, unapplied: readonly string[], atMs: number): void {
    const moved = new Set((approval.claim?.narrowedTo ?? approval.proposal).targets);
    for (const target of unapplied) moved.delete(target);
    const wasUnasked = approval.decision?.memberId === null;
    for (const step of approval.proposal.steps.filter(({ target }) => moved.has(target))) {
      const drift = { from: this.baselineOf(step, atMs), to: step.afterMicros };
      this.drifts = wasUnasked
        ? remember(this.drifts, step.target, drift, atMs)
        : forget(this.drifts, step.target);
      if (wasUnasked && step.restartsWeek) {
        this.weekRestarts = remember(this.weekRestarts, step.target, true, atMs);
      }
    }
  }
}
