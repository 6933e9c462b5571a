import { DAY_MS, totalMicros } from '#libs/kernel';
import type { MetricsRow } from '../../port/metrics.js';
import { type Days, lengthOf } from '../days.rules.js';
import { rowsIn } from '../sums.rules.js';

// A whole week, so that no weekday weighs more than another.
const RATE_DAYS = 7;
const TOLERANCE_PERCENT = 10n;

export const PACE_DEFINITION =
  "pace is about the month that is running in each account's time zone, whatever from, to and campaignIds say. " +
  'spent includes today so far. expectedByToday is the target spread evenly, to the end of today. ' +
  `projected goes on at the rate of the last ${RATE_DAYS} whole days, and within ${TOLERANCE_PERCENT}% of the target it is on_pace. ` +
  'Where only some accounts have a target, the rest are in spentWithoutTarget alone.';

export const PACE_VERDICTS = [
  'on_pace',
  'over_pace',
  'under_pace',
  'target_exceeded',
  'no_target',
  'unknown',
] as const;

/** The month so far and as it is heading, of one account or of several in one currency. */
export interface Pace {
  readonly spentMicros: bigint;
  readonly projectedMicros: bigint;
  readonly target?: { readonly micros: bigint; readonly expectedMicros: bigint };
  readonly untargetedMicros?: bigint;
}

function monthOf(today: number): Days {
  const date = new Date(today * DAY_MS);
  const startOf = (monthsAhead: number): number =>
    Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + monthsAhead) / DAY_MS;
  return { first: startOf(0), last: startOf(1) - 1 };
}

/** The days whose rows `paceOf` needs. */
export const paceDaysOf = (today: number): Days => ({
  first: Math.min(monthOf(today).first, today - RATE_DAYS),
  last: today,
});

const share = (micros: bigint, part: number, whole: number): bigint =>
  (micros * BigInt(part)) / BigInt(whole);

export function paceOf(rows: readonly MetricsRow[], today: number, targetMicros?: bigint): Pace {
  const month = monthOf(today);
  const spentIn = (first: number, last: number): bigint =>
    totalMicros(rowsIn(rows, { first, last }).map((row) => row.spendMicros));
  const recentMicros = spentIn(today - RATE_DAYS, today - 1);
  const spentMicros = spentIn(month.first, today);
  const restOfToday = share(recentMicros, 1, RATE_DAYS) - spentIn(today, today);
  const laterDays = share(recentMicros, month.last - today, RATE_DAYS);
  const projectedMicros = spentMicros + (restOfToday > 0n ? restOfToday : 0n) + laterDays;
  if (targetMicros === undefined) return { spentMicros, projectedMicros };
  const expectedMicros = share(targetMicros, today - month.first + 1, lengthOf(month));
  return { spentMicros, projectedMicros, target: { micros: targetMicros, expectedMicros } };
}

/** Spend is set against a target only for the accounts that have one. */
export function addPaces(paces: readonly Pace[]): Pace {
  const targets = paces.flatMap(({ target }) => target ?? []);
  const counted = targets.length > 0 ? paces.filter(({ target }) => target) : paces;
  const others = paces.filter((pace) => !counted.includes(pace));
  return {
    spentMicros: totalMicros(counted.map((pace) => pace.spentMicros)),
    projectedMicros: totalMicros(counted.map((pace) => pace.projectedMicros)),
    ...(targets.length > 0 && {
      target: {
        micros: totalMicros(targets.map(({ micros }) => micros)),
        expectedMicros: totalMicros(targets.map(({ expectedMicros }) => expectedMicros)),
      },
    }),
    ...(others.length > 0 && {
      untargetedMicros: totalMicros(others.map((pace) => pace.spentMicros)),
    }),
  };
}

export function paceVerdictOf(pace: Pace): (typeof PACE_VERDICTS)[number] {
  const { spentMicros, projectedMicros, target } = pace;
  if (!target) return 'no_target';
  if (spentMicros > target.micros) return 'target_exceeded';
  const excess = (projectedMicros - target.micros) * 100n;
  const tolerance = target.micros * TOLERANCE_PERCENT;
  if (excess > tolerance) return 'over_pace';
  return excess < -tolerance ? 'under_pace' : 'on_pace';
}
