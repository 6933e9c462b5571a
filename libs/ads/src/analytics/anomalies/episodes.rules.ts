import { type AccountDays, type Days, weekdayOf } from '../days.rules.js';
import { dispersionOf, sum, surprise } from './baseline.rules.js';
import { type Day, type Kind, type Measured, signalsOf } from './signals.rules.js';

export const HISTORY_DAYS = 56;
// A longer range is judged in blocks of this many days, each against the days before it.
export const BLOCK_DAYS = 8;
const RECENT_DAYS = 28;
const MIN_RECENT_ACTIVE_DAYS = 10;
const MIN_SURPRISE = 4.3;
// Two runs of one kind with no more than a weekend between them are one episode.
const MAX_BREAK_DAYS = 2;

export type Judged = Day & Measured;

/** A run of days on which one measure was far from the usual. */
export interface Episode extends Days {
  readonly kind: Kind;
  readonly days: readonly Judged[];
}

const isActive = ({ impressions, spend }: Day): boolean => impressions > 0 || spend > 0;

/** The most surprising run of days, and then those before and after it. */
function runsIn(days: readonly Judged[], ratio: number, dispersion: number): Judged[][] {
  const direction = Math.sign(ratio - 1);
  let best = { start: 0, end: 0, score: MIN_SURPRISE };
  for (let start = 0; start < days.length; start += 1) {
    const run = { actual: 0, expected: 0 };
    for (const [index, { actual, expected }] of days.slice(start).entries()) {
      run.actual += actual;
      run.expected += expected;
      if (direction * (run.actual - ratio * run.expected) < 0) continue;
      const score = direction * surprise(run, dispersion, index + 1);
      if (score > best.score) best = { start, end: start + index + 1, score };
    }
  }
  if (best.end === 0) return [];
  const around = (some: Judged[]): Judged[][] => runsIn(some, ratio, dispersion);
  const { start, end } = best;
  return [...around(days.slice(0, start)), days.slice(start, end), ...around(days.slice(end))];
}

/** The weekdays on which it mostly delivers. A schedule may leave out the others. */
function workingWeekdays(history: readonly Day[]): Set<number> {
  const counts = Array.from(
    { length: 7 },
    (_, weekday) => history.filter(({ day }) => weekdayOf(day) === weekday).length,
  );
  const busiest = Math.max(...counts);
  return new Set([...counts.keys()].filter((weekday) => 2 * (counts[weekday] ?? 0) > busiest));
}

/** Undefined where there is too little history to know what is usual. */
function episodesInBlock(series: readonly Day[], block: AccountDays): Episode[] | undefined {
  const { first, last, today } = block;
  const history = series.filter(
    (each) => each.day < first && each.day >= first - HISTORY_DAYS && isActive(each),
  );
  const recent = history.filter(({ day }) => day >= first - RECENT_DAYS);
  if (recent.length < MIN_RECENT_ACTIVE_DAYS) return undefined;
  const weekdays = workingWeekdays(recent);
  const days = series.filter(
    ({ day }) => day >= first && day <= last && weekdays.has(weekdayOf(day)),
  );

  return signalsOf(history).flatMap(({ kind, ratio, measure, judgesToday }) => {
    const judged = days.flatMap((each) => {
      const measured = each.day < today || judgesToday ? measure(each) : undefined;
      return measured ? [{ ...each, ...measured }] : [];
    });
    const dispersion = dispersionOf(history.flatMap((each) => measure(each) ?? []));
    return runsIn(judged, ratio, dispersion).map((run) => ({
      kind,
      first: run[0]?.day ?? first,
      last: run.at(-1)?.day ?? last,
      days: run,
    }));
  });
}

function joined(episodes: readonly Episode[]): Episode[] {
  const result: Episode[] = [];
  for (const next of episodes.toSorted((left, right) => left.first - right.first)) {
    const index = result.findLastIndex(({ kind }) => kind === next.kind);
    const before = result[index];
    if (!before || next.first - before.last > MAX_BREAK_DAYS + 1) result.push(next);
    else result[index] = { ...before, last: next.last, days: [...before.days, ...next.days] };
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
    const found = episodesInBlock(series, { ...range, first, last });
    if (found) blocks.push(found);
  }
  return blocks.length > 0 ? joined(blocks.flat()) : undefined;
}
