import { recall, recallAll, toMicros } from '#libs/kernel';
import type { StoredProposal } from '../approvals/approval.events.js';
import type { GateState } from '../gate.state.js';
import type { Step } from '../tools/tool.js';
import { type AllowanceUse, baselineOf } from './allowance-use.rules.js';

type Exposures = AllowanceUse['exposureByApproval'];

// A memo: one pass over many waiting writes asks for the same totals once for each of them.
const lastTotals = new WeakMap<Exposures, { nowMs: number; byCurrency: Map<string, bigint> }>();

function totalsOf(exposures: Exposures, nowMs: number): Map<string, bigint> {
  const known = lastTotals.get(exposures);
  if (known?.nowMs === nowMs) return known.byCurrency;
  const byCurrency = new Map<string, bigint>();
  for (const [, { currency, micros }] of recallAll(exposures, nowMs)) {
    byCurrency.set(currency, (byCurrency.get(currency) ?? 0n) + micros);
  }
  lastTotals.set(exposures, { nowMs, byCurrency });
  return byCurrency;
}

function usedByOthersMicros(
  { exposureByApproval }: AllowanceUse,
  approvalId: string,
  currency: string,
  nowMs: number,
): bigint {
  const ownMicros = recall(exposureByApproval, approvalId, nowMs)?.micros ?? 0n;
  return (totalsOf(exposureByApproval, nowMs).get(currency) ?? 0n) - ownMicros;
}

function driftsTooFar(use: AllowanceUse, step: Step, percent: number, nowMs: number): boolean {
  const baseline = BigInt(baselineOf(use, step, nowMs));
  const drift = BigInt(step.afterMicros) - baseline;
  return baseline === 0n || (drift < 0n ? -drift : drift) * 100n > baseline * BigInt(percent);
}

const restartsAgain = (use: AllowanceUse, { restartsWeek, target }: Step, nowMs: number): boolean =>
  Boolean(restartsWeek && recall(use.unaskedRestartByTarget, target, nowMs));

/** Why a person must decide this write. No reason means that an allowance covers it. */
export function whyAsk(
  { policy, approvals: { allowanceUse: use } }: GateState,
  approvalId: string,
  { targets, steps, allowable, preview: { exposure } }: StoredProposal,
  nowMs: number,
): string | undefined {
  for (const target of targets) {
    const objection = recall(use.objectionByTarget, target, nowMs);
    if (objection) return `A person ${objection} a write to this target in the last seven days.`;
  }
  if (!allowable || !exposure) return 'This kind of write always needs a person.';
  const { currency } = exposure;
  const allowance = policy.allowances.find((candidate) => candidate.currency === currency);
  if (!allowance) return `There is no allowance for ${currency}.`;
  const { threshold, dailyCap, maxStepPercent } = allowance;
  const exposureMicros = toMicros(exposure.amount);
  if (exposureMicros > toMicros(threshold)) {
    return `It puts more at stake than the ${threshold} ${currency} allowed for one write.`;
  }
  if (usedByOthersMicros(use, approvalId, currency, nowMs) + exposureMicros > toMicros(dailyCap)) {
    return `It would pass the ${dailyCap} ${currency} allowed in 24 hours.`;
  }
  if (steps.some((step) => driftsTooFar(use, step, maxStepPercent, nowMs))) {
    return `It moves a value more than ${maxStepPercent}% from its baseline.`;
  }
  if (steps.some((step) => restartsAgain(use, step, nowMs))) {
    return "Each change restarts this budget's weekly spend count, and one has already run unasked in the last seven days.";
  }
  return undefined;
}
