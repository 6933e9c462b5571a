import { DAY_MS, recall, recallAll, type Sentence, toMicros } from '#libs/kernel';
import type { Approval } from '../approvals/approval.rules.js';
import { say } from '../gate.sentences.js';
import type { GateState } from '../gate.state.js';
import { whyRulesAsk } from '../own-tools/argument.rules.js';
import { whyRevertAsks } from '../reversals/temporary.rules.js';
import type { Step } from '../tools/tool.js';
import { type AllowanceUse, baselineOf, spenderOf } from './allowance-use.rules.js';
import { whyTwo } from './two-approvers.rules.js';

export type Write = Pick<Approval, 'id' | 'tool' | 'args' | 'proposal' | 'origin'>;

/** How much of a currency's daily cap other writes have used. */
export type UsedMicros = typeof usedByOthersMicros;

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

/** The log has lost how much of a cap was used, and which retries were already sent. */
export const isResting = ({ access: { restore } }: GateState, nowMs: number): boolean =>
  Boolean(restore && nowMs < (restore.reviewedAtMs ?? nowMs) + DAY_MS);

export function whyObjected(
  { approvals }: GateState,
  { proposal }: Write,
  nowMs: number,
): Sentence | undefined {
  const forRevert = whyRevertAsks(approvals.reverts, proposal);
  if (forRevert) return forRevert;
  for (const target of proposal.targets) {
    const objection = recall(approvals.allowanceUse.objectionByTarget, target, nowMs);
    if (objection) return say(`recently_${objection}`);
  }
  return undefined;
}

/** Why a person must decide this write. No reason means that an allowance, or its tool's rules, cover it. */
export const whyAsk = (
  state: GateState,
  write: Write,
  nowMs: number,
  used: UsedMicros = usedByOthersMicros,
): Sentence | undefined =>
  whyObjected(state, write, nowMs) ??
  whyNotCovered(state, write, nowMs, used) ??
  whyTwo(state.policy, write);

function whyNotCovered(
  state: GateState,
  { id: approvalId, tool, args, proposal }: Write,
  nowMs: number,
  used: UsedMicros,
): Sentence | undefined {
  const { policy, ownTools } = state;
  const { allowanceUse: use } = state.approvals;
  const { steps, allowable } = proposal;
  const { exposure } = proposal.preview;
  const terms = proposal.definition && ownTools.byName.get(tool);
  if (terms) {
    const why = whyRulesAsk(ownTools, terms, args, nowMs, approvalId);
    return why ?? (isResting(state, nowMs) ? say('recently_restored') : undefined);
  }
  if (!allowable || !exposure) return say('always_asks');
  const { currency } = exposure;
  const allowance = policy.allowances.find((candidate) => candidate.currency === currency);
  if (!allowance) return say('no_allowance', { currency });
  if (isResting(state, nowMs)) return say('recently_restored');
  const { threshold, dailyCap, maxStepPercent } = allowance;
  const exposureMicros = toMicros(exposure.amount);
  if (exposureMicros > toMicros(threshold)) {
    return say('over_threshold', { limit: { amount: threshold, currency } });
  }
  if (used(use, approvalId, currency, nowMs) + exposureMicros > toMicros(dailyCap)) {
    return say('over_daily_cap', { limit: { amount: dailyCap, currency } });
  }
  if (steps.some((step) => driftsTooFar(use, step, maxStepPercent, nowMs))) {
    return say('over_max_step', { percent: maxStepPercent });
  }
  if (steps.some((step) => restartsAgain(use, step, nowMs))) {
    return say('week_restarted');
  }
  // A lowered budget makes a rise in the bids under it look small.
  const followsCut = !proposal.isCut && recall(use.cutBySpender, spenderOf(proposal), nowMs);
  return followsCut ? say('recently_cut') : undefined;
}
