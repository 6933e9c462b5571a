import type { Budget } from '../port/campaign.js';

const DAYS_IN_WEEK = 7n;

export interface BidMove {
  readonly beforeMicros: bigint;
  readonly afterMicros: bigint;
}

/** Every figure here rounds up, so that none understates what is at stake. */
const divideUp = (dividend: bigint, divisor: bigint): bigint => (dividend + divisor - 1n) / divisor;
const larger = (left: bigint, right: bigint): bigint => (left > right ? left : right);
const distance = (left: bigint, right: bigint): bigint => larger(left - right, right - left);

/** A lifetime budget says nothing about one day. */
export function dailyMicros(budget: Budget | null): bigint | null {
  if (!budget || budget.period === 'lifetime') return null;
  return budget.period === 'weekly' ? divideUp(budget.micros, DAYS_IN_WEEK) : budget.micros;
}

export function budgetExposure(budget: Budget, afterMicros: bigint): bigint {
  const change = distance(budget.micros, afterMicros);
  return budget.period === 'weekly' ? divideUp(change, DAYS_IN_WEEK) : change;
}

/** The daily budget times the largest relative change, and at most the whole of it. */
export function bidsExposure(budget: Budget | null, moves: readonly BidMove[]): bigint | null {
  const daily = dailyMicros(budget);
  if (daily === null) return null;
  return moves
    .map(({ beforeMicros, afterMicros }) => {
      const change = distance(beforeMicros, afterMicros);
      return change >= beforeMicros ? daily : divideUp(daily * change, beforeMicros);
    })
    .reduce(larger, 0n);
}

/** On the day of a change the higher of the two amounts can still be billed. */
export function worstCaseMicros(
  { micros, ceilingPercent }: Budget,
  afterMicros = micros,
): { readonly day: bigint; readonly month: bigint } {
  const day = divideUp(larger(micros, afterMicros) * ceilingPercent.day, 100n);
  return { day, month: larger(day, divideUp(afterMicros * ceilingPercent.month, 100n)) };
}
