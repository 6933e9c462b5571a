import { type Move, NO_MOVES } from '../../libs/watch/src/judging/raises.rules.js';
import { findSpike } from '../../libs/watch/src/judging/spike.rules.js';

const FIRST_DAY = 20_000;
const PAST_DAYS = 30;
const LIMITS = { multiple: 2, minimum: 20 };
const HOURS = Array.from({ length: 24 }, (_, hour) => hour);

const bell = (peak: number, width: number) => (hour: number) =>
  0.1 + Math.exp(-(((hour - peak) / width) ** 2));
const SHAPES = [
  bell(14, 6),
  bell(20, 3),
  () => 1,
  (hour: number) => Number(hour >= 9 && hour < 18),
  // Runs out of budget in the morning.
  (hour: number) => Number(hour < 9),
];

function randomOf(seed: number) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next());
  function count(mean: number) {
    if (mean > 20) return Math.max(0, Math.round(mean + Math.sqrt(mean) * normal()));
    let events = 0;
    for (let left = next(); left > Math.exp(-mean); left *= next()) events++;
    return events;
  }
  return { next, normal, count, between: (low, high) => low + (high - low) * next() };
}

interface Trial {
  seed: number;
  /** From a random hour of the first judged day, it spends this many times as fast. */
  runaway?: number;
  knowsPace?: boolean;
  days?: number;
}

/** One campaign, hour by hour. Some are new, some tiny, and some have their budget raised. */
function campaignOf({ seed, runaway = 1, days = 7 }: Trial) {
  const { next, normal, count, between } = randomOf(seed);
  const shape = SHAPES[Math.floor(next() * SHAPES.length)];
  const shapeSum = HOURS.reduce((all, hour) => all + shape(hour), 0);
  const clicks = Math.exp(between(Math.log(3), Math.log(2_000)));
  const price = Math.exp(between(Math.log(0.2), Math.log(8)));
  const [weekend, noise, trend] = [between(0.3, 1.8), between(0.05, 0.3), between(-0.01, 0.01)];
  const lag = Math.floor(between(0, 4));
  const bornOn = next() < 0.1 ? Math.floor(between(20, PAST_DAYS + days)) : 0;
  const raise = next() < 0.15 && {
    day: Math.floor(between(PAST_DAYS - 5, PAST_DAYS + days)),
    ratio: between(1.3, 3),
  };
  const onset = PAST_DAYS * 24 + Math.floor(next() * 24);
  const hours = Array.from({ length: PAST_DAYS + days }, (_, day) => {
    const level =
      (day >= bornOn ? clicks : 0) *
      ([2, 3].includes((FIRST_DAY + day) % 7) ? weekend : 1) *
      (raise && day >= raise.day ? raise.ratio : 1) *
      Math.exp(trend * (day - PAST_DAYS) + noise * normal());
    return HOURS.map((hour) => {
      const speed = day * 24 + hour >= onset ? runaway : 1;
      const got = count((level * speed * shape(hour) * Math.exp(0.3 * normal())) / shapeSum);
      return { clicks: got, spend: got * price * Math.exp(0.15 * normal()) };
    });
  }).flat();
  return { hours, lag, raise, onset, isJudgeable: bornOn === 0 && clicks * price >= 50 };
}

/** The hours, counted from the campaign's first, at which each rule would raise an alarm. */
function watchOver(trial: Trial) {
  const { hours, lag, raise, onset, isJudgeable } = campaignOf(trial);
  const running = [{ spend: 0, clicks: 0 }];
  for (const { spend, clicks } of hours) {
    const last = running.at(-1);
    running.push({ spend: last.spend + spend, clicks: last.clicks + clicks });
  }
  const shown = (day: number, atHour: number) => {
    const start = running[day * 24];
    const end = running[Math.max(day * 24, Math.min(day * 24 + 24, atHour - lag))];
    return {
      day: FIRST_DAY + day,
      spend: end.spend - start.spend,
      clicks: end.clicks - start.clicks,
    };
  };
  const alarms = { watch: [], proRata: [] };
  for (let at = PAST_DAYS * 24; at < hours.length; at++) {
    const [today, hour] = [Math.floor(at / 24), at % 24];
    const all = Array.from({ length: today + 1 }, (_, day) => shown(day, at));
    const earlier = trial.knowsPace && hour < 23 ? [1, 2, 3, 4, 5, 6, 7] : [];
    const seen: Move[] =
      raise && today >= raise.day ? [{ ...raise, day: FIRST_DAY + raise.day }] : [];
    const spending = {
      days: all.filter(({ spend }) => spend > 0),
      byThisHour: earlier.map((ago) => shown(today - ago, at - ago * 24 + 1)),
      moves: { ...NO_MOVES, seen },
    };
    const spike = findSpike(spending, { day: FIRST_DAY + today, hour }, LIMITS);
    if (spike) alarms.watch.push({ at, day: spike.day });
    // The obvious rule: twice the last week's mean, for the part of the day that has passed.
    const due = (all.slice(-8, -1).reduce((sum, { spend }) => sum + spend, 0) / 7) * (hour / 24);
    const { spend } = all[today];
    if (spend >= due * LIMITS.multiple && spend - due >= LIMITS.minimum) {
      alarms.proRata.push({ at, day: today });
    }
  }
  return { alarms, onset, isJudgeable };
}

const seedsFrom = (first: number, count: number) =>
  Array.from({ length: count }, (_, at) => first + at);

/** Days with an alarm, per 1,000 days of campaigns where nothing is wrong. */
export function falseAlarms(firstSeed: number, count: number, knowsPace: boolean) {
  const runs = seedsFrom(firstSeed, count).map((seed) => watchOver({ seed, knowsPace }).alarms);
  const rate = (rule: string) =>
    (runs.reduce((sum, run) => sum + new Set(run[rule].map(({ day }) => day)).size, 0) * 1_000) /
    (count * 7);
  return { watch: rate('watch'), proRata: rate('proRata') };
}

/** Of established campaigns that spend 50 a day or more: those caught within a day, and how soon. */
export function recall(firstSeed: number, count: number, knowsPace: boolean, runaway: number) {
  const delays = seedsFrom(firstSeed, count)
    .map((seed) => watchOver({ seed, knowsPace, runaway, days: 3 }))
    .filter(({ isJudgeable }) => isJudgeable)
    .map(({ alarms, onset }) => (alarms.watch.find(({ at }) => at > onset)?.at ?? Infinity) - onset)
    .sort((left, right) => left - right);
  return {
    campaigns: delays.length,
    caught: delays.filter((hours) => hours <= 24).length / delays.length,
    medianHours: delays[Math.floor(delays.length / 2)],
  };
}
