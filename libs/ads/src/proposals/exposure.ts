import type { Footprint } from '#libs/gate';
import { larger, totalMicros } from '#libs/kernel';
import type { Budget, Campaign, Group } from '../port/campaign.js';
import { budgetTargetName } from './plan.js';

const DAYS_IN_WEEK = 7n;

/** The budgets that a write draws on. Null where some of its spending has no known limit. */
export type Budgets = readonly Budget[] | null;

export interface BidMove {
  /** The budget that the bid spends from. */
  readonly budgets: Budgets;
  readonly beforeMicros: bigint;
  readonly afterMicros: bigint;
}

export interface WorstCase {
  readonly day: bigint;
  readonly month: bigint;
  /** Each day after that of the change. */
  readonly laterDay: bigint;
}

/** Every figure here rounds up, so that none understates what is at stake. */
const divideUp = (dividend: bigint, divisor: bigint): bigint => (dividend + divisor - 1n) / divisor;
const distance = (left: bigint, right: bigint): bigint => larger(left - right, right - left);

const perDay = ({ period }: Budget, micros: bigint): bigint =>
  period === 'weekly' ? divideUp(micros, DAYS_IN_WEEK) : micros;

/** A lifetime budget says nothing about one day. */
const boundEachDay = (budgets: Budgets): budgets is readonly Budget[] =>
  budgets !== null && budgets.every(({ period }) => period !== 'lifetime');

export function budgetsOfGroup(campaign: Campaign, group: Group): Budgets {
  const budget = campaign.budget ?? group.budget;
  return budget && [budget];
}

/** Its own, or else those of the groups that spend while the campaign runs. */
export function budgetsOfCampaign(campaign: Campaign, groups: readonly Group[]): Budgets {
  if (campaign.budget) return [campaign.budget];
  const running = groups.filter(({ status }) => status === 'active' || status === 'unknown');
  const budgets = running.flatMap(({ budget }) => budget ?? []);
  return groups.some(({ budget }) => budget) && budgets.length === running.length ? budgets : null;
}

export const dailyMicros = (budgets: Budgets): bigint | null =>
  boundEachDay(budgets)
    ? totalMicros(budgets.map((budget) => perDay(budget, budget.micros)))
    : null;

export const budgetExposure = (budget: Budget, afterMicros: bigint): bigint =>
  perDay(budget, distance(budget.micros, afterMicros));

/** What a budget allows in a day, before and after. A lifetime budget sets no such limit. */
export function dailyLimitsOf(
  accountId: string,
  budget: Budget,
  beforeMicros: bigint,
  afterMicros: bigint,
): Footprint['dailyLimits'] {
  if (budget.period === 'lifetime') return [];
  const limit = {
    target: budgetTargetName(accountId, budget),
    beforeMicros: String(perDay(budget, beforeMicros)),
    afterMicros: String(perDay(budget, afterMicros)),
  };
  return [limit];
}

/** Each budget's daily amount times the largest relative change under it, and at most all of it. */
export function bidsExposure(moves: readonly BidMove[]): bigint | null {
  const stakeByBudget = new Map<string, bigint>();
  for (const { budgets, beforeMicros, afterMicros } of moves) {
    if (!boundEachDay(budgets)) return null;
    const change = distance(beforeMicros, afterMicros);
    for (const budget of budgets) {
      const daily = perDay(budget, budget.micros);
      const stake = change >= beforeMicros ? daily : divideUp(daily * change, beforeMicros);
      stakeByBudget.set(budget.id, larger(stake, stakeByBudget.get(budget.id) ?? 0n));
    }
  }
  return totalMicros([...stakeByBudget.values()]);
}

/** At least doubled, which any raise from zero is. */
export const isLargeMultiple = (beforeMicros: bigint, afterMicros: bigint): boolean =>
  afterMicros >= 2n * beforeMicros;

/** On the day of a change the higher of the two amounts can still be billed. */
export function worstCaseMicros(
  { micros, ceilingPercent }: Budget,
  afterMicros = micros,
): WorstCase {
  const day = divideUp(larger(micros, afterMicros) * ceilingPercent.day, 100n);
  const month = larger(day, divideUp(afterMicros * ceilingPercent.month, 100n));
  return { day, month, laterDay: divideUp(afterMicros * ceilingPercent.day, 100n) };
}

export function worstCaseOfAll(budgets: Budgets): WorstCase | null {
  if (!budgets) return null;
  const cases = budgets.map((budget) => worstCaseMicros(budget));
  const total = (span: keyof WorstCase): bigint => totalMicros(cases.map((each) => each[span]));
  return { day: total('day'), month: total('month'), laterDay: total('laterDay') };
}
