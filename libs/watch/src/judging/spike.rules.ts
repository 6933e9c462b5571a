import { dispersionOf, surprise, usualValues } from '#libs/ads';
import { sum } from '#libs/kernel';
import { type Moves, raiseSince } from './raises.rules.js';

export const HISTORY_DAYS = 28;
// Google's figures can be three hours late, so last night's spike may show only after midnight.
const YESTERDAY_SETTLES_AT_HOUR = 4;
// With fewer days of spend, a campaign is new and has no usual.
const MIN_ACTIVE_DAYS = 7;
const MIN_PACE_DAYS = 5;
// Until its pace is known, a campaign may be one that spends most of its day by breakfast.
const UNKNOWN_PACE_SHARE = 0.75;
// The small hours scatter too much to be judged by their own few clicks.
const MIN_SHARE = 0.2;
const MIN_SURPRISE = 4.25;

/** Amounts are micros, as numbers: they are compared here, and never added to anyone's books. */
export interface SpendDay {
  readonly day: number;
  readonly spend: number;
  readonly clicks: number;
}

/** The account's own calendar day, and the whole hours of it that have passed. */
export interface LocalTime {
  readonly day: number;
  readonly hour: number;
}

export interface Spending {
  /** In date order, with today's so far. Days without spend are left out. */
  readonly days: readonly SpendDay[];
  /** What the platform showed on earlier days, a little later in the day than it is now. */
  readonly byThisHour: readonly { day: number; spend: number }[];
  readonly moves: Moves;
}

export interface Limits {
  readonly multiple: number;
  readonly minimum: number;
}

export interface Spike {
  readonly day: number;
  readonly spent: number;
  /** For the whole of that day. */
  readonly usual: number;
}

const spendOn = ({ days }: Spending, day: number): number =>
  days.find((each) => each.day === day)?.spend ?? 0;

/** The most of a day's spend that has lately been showing by this hour. */
function shareByNow(spending: Spending, { hour }: LocalTime): number {
  const shares = spending.byThisHour.flatMap(({ day, spend }) => {
    const whole = spendOn(spending, day);
    return whole > 0 ? [Math.min(1, spend / whole)] : [];
  });
  return shares.length >= MIN_PACE_DAYS
    ? Math.max(MIN_SHARE, ...shares)
    : Math.max(UNKNOWN_PACE_SHARE, (hour + 1) / 24);
}

function historyOf({ days, moves }: Spending, day: number): (SpendDay & { value: number })[] {
  return days
    .filter((each) => each.day < day && each.day >= day - HISTORY_DAYS)
    .map((each) => ({ ...each, value: each.spend * raiseSince(moves, each.day, day) }));
}

function spikeOn(
  spending: Spending,
  day: number,
  share: number,
  limits: Limits,
): Spike | undefined {
  const spent = spendOn(spending, day);
  if (spent < limits.minimum) return undefined;
  const history = historyOf(spending, day);
  if (history.length < MIN_ACTIVE_DAYS) return undefined;
  const usualOn = usualValues(history);
  const usual = usualOn(day);
  const expected = usual * share;
  if (spent < expected * limits.multiple || spent - expected < limits.minimum) return undefined;

  // Counted in clicks, so that three dear ones in place of one are taken for the chance they are.
  const clicks = sum(history, (each) => each.clicks);
  const price = sum(history, ({ spend }) => spend) / Math.max(clicks, history.length);
  const dispersion = dispersionOf(
    history.map((each) => ({ actual: each.value / price, expected: usualOn(each.day) / price })),
  );
  const observed = { actual: spent / price, expected: expected / price };
  return surprise(observed, dispersion, 1) >= MIN_SURPRISE ? { day, spent, usual } : undefined;
}

const lastSettledDay = ({ day, hour }: LocalTime): number =>
  day - (hour < YESTERDAY_SETTLES_AT_HOUR ? 2 : 1);

export const findSpike = (spending: Spending, now: LocalTime, limits: Limits): Spike | undefined =>
  spikeOn(spending, now.day, shareByNow(spending, now), limits) ??
  (lastSettledDay(now) < now.day - 1 ? spikeOn(spending, now.day - 1, 1, limits) : undefined);

/** After a whole day back near the usual or, if the campaign was paused for it, with its own day. */
export function isSpikeOver(
  spending: Spending,
  episode: { readonly day: number; readonly wasPaused: boolean },
  now: LocalTime,
  { multiple }: Limits,
): boolean {
  const day = lastSettledDay(now);
  if (day <= episode.day) return episode.wasPaused && day === episode.day;
  const usual = usualValues(historyOf(spending, day))(day);
  return episode.wasPaused || spendOn(spending, day) <= (usual * (1 + multiple)) / 2;
}
