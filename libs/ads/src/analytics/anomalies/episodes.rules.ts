import { sum } from '#libs/kernel';
import { type AccountDays, type Days, weekdayOf, WEEKDAYS } from '../days.rules.js';
import { dispersionOf, surprise } from './baseline.rules.js';
import {
  type Day,
  type Kind,
  KINDS,
  type Measured,
  measuresOf,
  type Threshold,
  THRESHOLDS,
} from './signals.rules.js';

export const HISTORY_DAYS = 56;
// A longer range is judged in blocks of this many days, each against the days before it.
export const BLOCK_DAYS = 8;
const RECENT_DAYS = 28;
const MIN_RECENT_ACTIVE_DAYS = 10;
// Two runs of one kind with no more than a weekend between them are one episode.
const MAX_BREAK_DAYS = 2;

/** A run of days on which one measure was far from the usual. */
export interface Episode extends Days {
  readonly kind: Kind;
  readonly days: readonly Measured[];
  /** No whole working day of the range comes after it, so it was not seen to end. */
  readonly isOpen: boolean;
}

const isActive = ({ impressions, spend }: Day): boolean => impressions > 0 || spend > 0;

/** The most surprising run of days, and then those before and after it. */
function runsIn(
  days: readonly Measured[],
  threshold: Threshold,
  dispersion: () => number,
): Measured[][] {
  const { ratio, minSurprise } = threshold;
  const direction = Math.sign(ratio - 1);
  let best = { start: 0, end: 0, score: minSurprise };
  for (let start = 0; start < days.length; start += 1) {
    const run = { actual: 0, expected: 0 };
    for (const [index, { actual, expected }] of days.slice(start).entries()) {
      run.actual += actual;
      run.expected += expected;
      if (direction * (run.actual - ratio * run.expected) < 0) continue;
      const score = direction * surprise(run, dispersion(), index + 1);
      if (score > best.score) best = { start, end: start + index + 1, score };
    }
  }
  if (best.end === 0) return [];
  const around = (some: Measured[]): Measured[][] => runsIn(some, threshold, dispersion);
  const { start, end } = best;
  return [...around(days.slice(0, start)), days.slice(start, end), ...around(days.slice(end))];
}

/** The weekdays on which it mostly delivers. A schedule may leave out the others. */
function workingWeekdays(history: readonly Day[]): Set<number> {
  const counts = WEEKDAYS.map(
    (weekday) => history.filter(({ day }) => weekdayOf(day) === weekday).length,
  );
  const busiest = Math.max(...counts);
  return new Set(WEEKDAYS.filter((weekday) => 2 * (counts[weekday] ?? 0) > busiest));
}

/** Undefined where there is too little history to know what is usual. */
function episodesInBlock(
  series: readonly Day[],
  { first, last }: Days,
  today: number,
): Episode[] | undefined {
  const history = series.filter(
    (each) => each.day < first && each.day >= first - HISTORY_DAYS && isActive(each),
  );
  const recent = history.filter(({ day }) => day >= first - RECENT_DAYS);
  if (recent.length < MIN_RECENT_ACTIVE_DAYS) return undefined;
  const weekdays = workingWeekdays(recent);
  const days = series.filter(
    ({ day }) => day >= first && day <= last && weekdays.has(weekdayOf(day)),
  );
  const lastWorkingDay =
    series.findLast(({ day }) => day < today && weekdays.has(weekdayOf(day)))?.day ?? last;
  const measures = measuresOf(history);

  return KINDS.flatMap((kind) => {
    const [measure, threshold] = [measures[kind], THRESHOLDS[kind]];
    const measured = (some: readonly Day[]): Measured[] =>
      some.map(measure).filter((each) => each !== undefined);
    // A day that is not over can show too much, but never too little.
    const judged = measured(days.filter(({ day }) => day < today || threshold.ratio > 1));
    // Most series never come near a threshold, and do not need it.
    let known: number | undefined;
    const dispersion = (): number => (known ??= dispersionOf(measured(history)));
    return runsIn(judged, threshold, dispersion).map((run) => {
      const end = run.at(-1)?.of.day ?? last;
      return {
        kind,
        first: run[0]?.of.day ?? first,
        last: end,
        days: run,
        isOpen: end >= lastWorkingDay,
      };
    });
  });
}

function joined(episodes: readonly Episode[]): Episode[] {
  const result: Episode[] = [];
  for (const next of episodes.toSorted((left, right) => left.first - right.first)) {
    const index = result.findLastIndex(({ kind }) => kind === next.kind);
    const before = result[index];
    if (!before || next.first - before.last > MAX_BREAK_DAYS + 1) result.push(next);
    else result[index] = { ...next, first: before.first, days: [...before.days, ...next.days] };
  }
  return result;
}

export const stakeOf = ({ days }: Episode): number =>
  Math.max(
    0,
    sum(days, ({ stake }) => stake),
  );

/** `series` has every day of the range and its history. Undefined if none of it can be judged. */
export function episodesOf(series: readonly Day[], range: AccountDays): Episode[] | undefined {
  const blocks: Episode[][] = [];
  for (let last = range.last; last >= range.first; last -= BLOCK_DAYS) {
    const first = Math.max(range.first, last - BLOCK_DAYS + 1);
    const found = episodesInBlock(series, { first, last }, range.today);
    if (found) blocks.push(found);
  }
  return blocks.length > 0 ? joined(blocks.flat()) : undefined;
}
