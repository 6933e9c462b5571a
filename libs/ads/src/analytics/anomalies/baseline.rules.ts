import { groupBy, sum } from '#libs/kernel';
import { weekdayOf, WEEKDAYS } from '../days.rules.js';

const LEVEL_DAYS = 14;
// The usual value is an estimate too, about as good as the mean of this many days.
const BASELINE_WORTH_DAYS = 8;
// A level wanders by about 7% between the baseline and the days that are judged.
const DRIFT = 0.07 ** 2;
// No series is trusted to keep closer than 10% to its pattern.
const MIN_DISPERSION = 0.1 ** 2;
const OUTLIER_SHARE = 0.1;
// Makes up for the dropped outliers, and for measuring a pattern on the days that shaped it.
const TRIMMED_TO_WHOLE = 1.8;

export interface Point {
  readonly day: number;
  readonly value: number;
}

/** A count, and the count that was to be expected. */
export interface Observation {
  readonly actual: number;
  readonly expected: number;
}

const ascending = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);
const mean = (values: readonly number[]): number => sum(values, Number) / (values.length || 1);

/** The mean of the middle half: steadier than a median, and as blind to a few faulty days. */
function typical(values: readonly number[]): number {
  const cut = Math.floor((values.length + 1) / 4);
  return mean(ascending(values).slice(cut, values.length - cut));
}

/**
 * Learns what is usual from points in date order: a share for each weekday, times the level of the
 * latest days. Earlier days get the level of their own time, so that a trend is not taken for noise.
 */
export function usualValues(points: readonly Point[]): (day: number) => number {
  const valuesOf = (some: readonly Point[]): number[] => some.map(({ value }) => value);
  const overall = typical(valuesOf(points));
  const byWeekday = groupBy(points, ({ day }) => weekdayOf(day));
  const shares = WEEKDAYS.map((weekday) => {
    const own = byWeekday.get(weekday);
    // A little of the overall level keeps a weekday's share above zero.
    return own && overall > 0 ? 0.05 + (0.95 * typical(valuesOf(own))) / overall : 1;
  });
  const shareOf = (day: number): number => shares[weekdayOf(day)] ?? 1;
  const levels: Point[] = [];
  for (let end = points.length; end > 0; end -= LEVEL_DAYS) {
    const stretch = points.slice(Math.max(0, end - LEVEL_DAYS), Math.max(end, LEVEL_DAYS));
    const value = typical(stretch.map((point) => point.value / shareOf(point.day)));
    levels.push({ day: stretch[0]?.day ?? 0, value });
  }
  return (day) => (levels.find((level) => level.day <= day)?.value ?? 0) * shareOf(day);
}

/** How much more the counts scatter than chance alone explains, as a squared share of the mean. */
export function dispersionOf(history: readonly Observation[]): number {
  const known = history.filter(({ expected }) => expected > 0);
  const squares = ascending(
    known.map(({ actual, expected }) => (actual - expected) ** 2 / expected),
  );
  const ordinary = squares.slice(0, Math.ceil(squares.length * (1 - OUTLIER_SHARE)));
  const usualCount = mean(known.map(({ expected }) => expected)) || 1;
  return Math.max(MIN_DISPERSION, (TRIMMED_TO_WHOLE * mean(ordinary) - 1) / usualCount);
}

/**
 * How far a count over some days lies from the expected one, in standard deviations, with its sign:
 * the root of the negative binomial deviance, which holds for small counts and for zero.
 */
export function surprise(
  { actual, expected }: Observation,
  dispersion: number,
  days: number,
): number {
  const spread = dispersion * (1 / days + 1 / BASELINE_WORTH_DAYS) + DRIFT;
  const own = actual > 0 ? actual * Math.log(actual / expected) : 0;
  const shared = (actual + 1 / spread) * Math.log((1 + spread * actual) / (1 + spread * expected));
  return Math.sign(actual - expected) * Math.sqrt(Math.max(0, 2 * (own - shared)));
}
