import type { Reference, Request } from './reference.js';

const DAY_MS = 86_400_000;
export const LIMITS = { threshold: 20, dailyCap: 30, maxStepPercent: 15, cutsPerDay: 2 };
const COUNTED = ['approved', 'executing', 'unknown', 'succeeded'];

/** Dials 1 and 2 are in one campaign, as a budget and a bid under it are. */
export const campaignOf = (dial: number) => (dial === 0 ? 'alone' : 'shared');

const isRiseBeside = (write: Request, cut: Request) =>
  write.amount > write.before &&
  cut.amount < cut.before &&
  campaignOf(write.dial) === campaignOf(cut.dial);

/** Who or what may let a write go, as the manual tells it. */
export class ReferencePolicy {
  hasAllowance = false;
  letsCuts = false;
  twoAbove?: number;
  readonly demoted = new Set<string>();
  private readonly objectedAtMs = new Map<number, number>();
  private readonly drifts = new Map<number, { from: number; to: number; atMs: number }>();

  constructor(private readonly world: Reference) {}

  private isWithin(days: number, atMs = -Infinity) {
    return this.world.nowMs - atMs < days * DAY_MS;
  }

  private othersToday(request: Request, by: string) {
    return this.world.requests.filter(
      (other) =>
        other !== request &&
        other.by === by &&
        COUNTED.includes(other.status) &&
        this.isWithin(1, other.askedAtMs),
    );
  }

  private baselineOf({ dial, before }: Request) {
    const drift = this.drifts.get(dial);
    return drift?.to === before && this.isWithin(30, drift.atMs) ? drift.from : before;
  }

  private mayRunUnasked(request: Request) {
    const { dial, untilMs } = request;
    if (untilMs || this.world.reverts.owed.some((change) => change.dial === dial)) return false;
    return !this.takesTwo(request) && !this.isWithin(7, this.objectedAtMs.get(dial));
  }

  takesTwo(request: Request) {
    const writes = (request.plan ?? request).items ?? [request];
    return writes.reduce((sum, each) => sum + stakeOf(each), 0) > (this.twoAbove ?? Infinity);
  }

  allowanceCovers(request: Request) {
    const { amount } = request;
    const used = this.othersToday(request, 'allowance').reduce(
      (sum, each) => sum + stakeOf(each),
      0,
    );
    const baseline = this.baselineOf(request);
    const followsUnaskedCut = this.world.requests.some(
      (other) =>
        other.by === 'cut' && isRiseBeside(request, other) && this.isWithin(7, other.askedAtMs),
    );
    const isWithinTerms =
      this.hasAllowance &&
      this.mayRunUnasked(request) &&
      stakeOf(request) <= LIMITS.threshold &&
      used + stakeOf(request) <= LIMITS.dailyCap &&
      Math.abs(amount - baseline) * 100 <= baseline * LIMITS.maxStepPercent &&
      !followsUnaskedCut;
    if (!isWithinTerms) return false;
    const isCutForATime = this.world.reverts.owed.some((change) => isRiseBeside(request, change));
    if (isCutForATime) this.world.reached.add('revert: a rise beside its cut asks');
    return !isCutForATime;
  }

  coversAsCut(request: Request) {
    return (
      this.letsCuts &&
      request.amount < request.before &&
      this.mayRunUnasked(request) &&
      this.othersToday(request, 'cut').length < LIMITS.cutsPerDay
    );
  }

  /** Whether what let the request go still does. */
  upholds(request: Request) {
    const { by, approvers } = request;
    if (by === 'allowance') return this.allowanceCovers(request);
    if (by === 'cut') return this.coversAsCut(request);
    if (approvers.some((member) => this.demoted.has(member))) return false;
    return approvers.length === 2 || !this.takesTwo(request);
  }

  /** Says whether the member's approval was taken. */
  approve(request: Request, member: string) {
    const earlier = request.approvers.filter(
      (each) => this.takesTwo(request) && !this.demoted.has(each),
    );
    if (earlier.includes(member)) return false;
    request.approvers = [...earlier, member];
    if (request.approvers.length === 2) Object.assign(request, { status: 'approved', by: 'two' });
    else if (!this.takesTwo(request)) Object.assign(request, { status: 'approved', by: 'one' });
    return true;
  }

  object({ dial }: Request) {
    this.objectedAtMs.set(dial, this.world.nowMs);
  }

  land(request: Request) {
    const drift = { from: this.baselineOf(request), to: request.amount, atMs: this.world.nowMs };
    if (request.approvers.length > 0) this.drifts.delete(request.dial);
    else this.drifts.set(request.dial, drift);
  }
}

const stakeOf = ({ amount, before }: Request) => Math.abs(amount - before);
