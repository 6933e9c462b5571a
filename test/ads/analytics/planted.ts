// Campaign histories with known faults. It shares nothing with the detector or the sandbox.
import type { MetricsRow } from '../../../libs/ads/src/port/metrics.js';

// In jest's sandbox each use of this global is slow, and this file would make many millions.
const { Date } = globalThis;

export const KINDS = ['spend_spike', 'delivery_collapse', 'conversion_drop', 'cpc_jump'] as const;
export type Kind = (typeof KINDS)[number];
/** For each kind, the least and greatest multiple of the usual that a fault brings. */
export type Sizes = Record<Kind, [number, number]>;

export interface Fault {
  kind: Kind;
  campaignId: string;
  first: number;
  last: number;
}

const CAMPAIGNS = 25;
const FAULTY_SHARE = 0.15;
const AGE_DAYS = 70;
// From Monday: flat, a shop, business customers, leisure, and a schedule without weekends.
const WEEKS = [
  [1, 1, 1, 1, 1, 1, 1],
  [1.1, 1.1, 1.05, 1, 0.95, 0.8, 0.9],
  [1.3, 1.35, 1.3, 1.25, 1.05, 0.3, 0.35],
  [0.7, 0.7, 0.75, 0.8, 1.1, 1.7, 1.5],
  [1, 1, 1, 1, 0.9, 0, 0],
];
// The share of a day's conversions that is known today, and one and two days later.
const REPORTED = [0.5, 0.8, 0.95];

function dice(seed: number) {
  let state = Math.imul(seed, 2654435761) >>> 0;
  const next = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (((mixed ^ (mixed >>> 14)) >>> 0) + 0.5) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(next())) * Math.cos(2 * Math.PI * next());
  const between = (low: number, high: number) => low + (high - low) * next();
  return {
    next,
    normal,
    between,
    whole: (low: number, high: number) => Math.floor(between(low, high + 1)),
    scale: (low: number, high: number) => low * (high / low) ** next(),
    /** Lognormal, with a mean of one. */
    noise: (sigma: number) => Math.exp(sigma * normal() - sigma ** 2 / 2),
    count(mean: number) {
      if (mean > 60) return Math.max(0, Math.round(mean + Math.sqrt(mean) * normal()));
      let count = 0;
      for (let left = -Math.log(next()); left < mean; left -= Math.log(next())) count += 1;
      return count;
    },
  };
}

type Dice = ReturnType<typeof dice>;

function profile(roll: Dice, today: number) {
  const story = roll.next();
  return {
    clicks: roll.scale(2, 2000),
    ctr: roll.scale(0.005, 0.08),
    cpc: roll.scale(0.1, 40),
    rate: roll.next() < 0.1 ? null : roll.scale(0.01, 0.1),
    week: WEEKS[roll.whole(0, WEEKS.length - 1)],
    weekendRate: roll.between(0.7, 1.2),
    trend: roll.between(-0.008, 0.008),
    cpcTrend: roll.between(-0.003, 0.003),
    volumeNoise: roll.between(0.08, 0.25),
    cpcNoise: roll.between(0.04, 0.12),
    rateNoise: roll.between(0.1, 0.3),
    start: today - (story < 0.08 ? roll.whole(1, 15) : AGE_DAYS),
    pausedOn: story > 0.92 ? today - roll.whole(1, 12) : Infinity,
    gapFrom: roll.next() < 0.2 ? today - roll.whole(14, 60) : -Infinity,
    gapDays: roll.whole(1, 5),
  };
}

type Profile = ReturnType<typeof profile>;

const weekday = (day: number) => (new Date(day * 86_400_000).getUTCDay() + 6) % 7;

/** A fault is planted only where it touches enough traffic to be more than chance. */
function faultIn(roll: Dice, campaign: Profile, today: number, campaignId: string) {
  const kind = KINDS[roll.whole(0, KINDS.length - 1)];
  const length = kind === 'conversion_drop' ? roll.whole(2, 5) : roll.whole(1, 4);
  const last = today - roll.whole(1, 8 - length);
  const first = last - length + 1;
  let clicks = 0;
  for (let day = first; day <= last; day += 1)
    clicks += campaign.clicks * campaign.week[weekday(day)];
  const isEnough = kind === 'conversion_drop' ? clicks * (campaign.rate ?? 0) >= 15 : clicks >= 30;
  const isSettled = campaign.start === today - AGE_DAYS && campaign.pausedOn === Infinity;
  return isEnough && isSettled ? { kind, campaignId, first, last } : undefined;
}

/** One account of 25 campaigns, up to a today that is partly over. */
export function generateAccount(seed: number, sizes: Sizes) {
  const roll = dice(seed);
  const today = 20_800 + roll.whole(0, 6);
  const todayShare = roll.between(0.05, 0.95);
  // What moves every campaign at once, such as the weather.
  const market = Array.from({ length: AGE_DAYS + 1 }, () => roll.noise(0.05));
  const rows: MetricsRow[] = [];
  const faults: Fault[] = [];
  const paused = new Set<string>();

  for (let index = 1; index <= CAMPAIGNS; index += 1) {
    const campaignId = String(index);
    const campaign = profile(roll, today);
    const fault =
      roll.next() < FAULTY_SHARE ? faultIn(roll, campaign, today, campaignId) : undefined;
    const size = fault ? roll.between(...sizes[fault.kind]) : 1;
    if (fault) faults.push(fault);
    if (campaign.pausedOn <= today) paused.add(campaignId);
    let mood = 0;
    for (let day = campaign.start; day <= Math.min(today, campaign.pausedOn - 1); day += 1) {
      const age = today - day;
      const hit = (kind: Kind) =>
        fault?.kind === kind && day >= fault.first && day <= fault.last ? size : 1;
      // Good and bad days come in runs.
      mood = 0.4 * mood + 0.92 * campaign.volumeNoise * roll.normal();
      if (day >= campaign.gapFrom && day < campaign.gapFrom + campaign.gapDays) continue;
      const demand =
        campaign.clicks *
        campaign.week[weekday(day)] *
        market[age] *
        Math.exp(mood - campaign.trend * age) *
        (age === 0 ? todayShare : 1) *
        hit('spend_spike') *
        hit('delivery_collapse');
      const impressions = roll.count((demand / campaign.ctr) * roll.noise(0.08));
      if (impressions === 0) continue;
      const clicks = Math.min(impressions, roll.count(demand));
      const cpc =
        campaign.cpc *
        Math.exp(-campaign.cpcTrend * age) *
        roll.noise(Math.hypot(campaign.cpcNoise, 0.45 / Math.sqrt(clicks || 1))) *
        hit('cpc_jump');
      const rate =
        (campaign.rate ?? 0) *
        (weekday(day) > 4 ? campaign.weekendRate : 1) *
        roll.noise(campaign.rateNoise) *
        (REPORTED[age] ?? 1) *
        hit('conversion_drop');
      rows.push({
        date: new Date(day * 86_400_000).toISOString().slice(0, 10),
        campaignId,
        impressions,
        clicks,
        spendMicros: BigInt(Math.round(clicks * cpc * 100)) * 10_000n,
        conversions: campaign.rate === null ? null : roll.count(clicks * rate),
        revenueMicros: null,
      });
    }
  }
  return { rows, faults, paused, today };
}
