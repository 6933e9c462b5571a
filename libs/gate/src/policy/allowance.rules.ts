import { recall, recallAll, toMicros } from '#libs/kernel';
import type { StoredProposal } from '../approvals/approval.events.js';
import type { GateState } from '../gate.state.js';
import type { Step } from '../tools/tool.js';
import { type AllowanceUse, baselineOf } from './allowance-use.rules.js';

function usedByOthersMicros(
  use: AllowanceUse,
  approvalId: string,
  currency: string,
  nowMs: number,
): bigint {
  let usedMicros = 0n;
  for (const [id, exposure] of recallAll(use.exposureByApproval, nowMs)) {
    if (id !== approvalId && exposure.currency === currency)
      usedMicros += toMicros(exposure.amount);
  }
  return usedMicros;
}

function driftsTooFar(use: AllowanceUse, step: Step, percent: number, nowMs: number): boolean {
  const baseline = BigInt(baselineOf(use, step, nowMs));
  const drift = BigInt(step.afterMicros) - baseline;
  return baseline === 0n || (drift < 0n ? -drift : drift) * 100n > baseline * BigInt(percent);
}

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
  return undefined;
}
