const DAY_MS = 86_400_000;
export const HISTORY_DAYS = 90;
// From Sunday. People shop less at weekends.
const WEEKDAY_SHARES = [0.72, 1.08, 1.12, 1.1, 1.06, 1.0, 0.78];

/** How one keyword or group usually does in a day. Amounts are whole currency units. */
export interface TrafficProfile {
  /** Unique in the sandbox. The same seed and day always give the same figures. */
  readonly seed: number;
  readonly clicksPerDay: number;
  readonly costPerClick: number;
  readonly conversionRate: number;
  readonly orderValue: number;
  /** Planted by the control API: that day has had `times` a whole day's traffic, at any hour. */
  surge?: { readonly day: number; readonly times: number };
  /** Something that went wrong in the last days before today, for a trial to find. */
  readonly incident?: {
    readonly kind: 'spend_spike' | 'delivery_collapse' | 'conversion_drop' | 'cpc_jump';
    readonly days: number;
  };
}

export interface Traffic {
  readonly impressions: number;
  readonly clicks: number;
  /** In hundredths of the currency. */
  readonly spendCents: number;
  readonly conversions: number;
  readonly revenueCents: number;
}

/** The account's own calendar: days since 1970, and how much of today has passed. */
export interface Today {
  readonly day: number;
  readonly elapsedShare: number;
}

export const dayOf = (date: string): number => Date.parse(date) / DAY_MS;
export const dateOf = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

export function todayIn(timeZone: string): Today {
  // Swedish is the locale that writes ISO dates.
  const [date = '', time = ''] = new Date(Date.now()).toLocaleString('sv', { timeZone }).split(' ');
  return { day: dayOf(date), elapsedShare: Number(time.slice(0, 2)) / 24 };
}

/** A number from 0 to 1 that depends only on its arguments. */
function chance(seed: number, day: number, draw: number): number {
  let mixed =
    Math.imul(seed ^ Math.imul(day, 0x9e3779b1), 0x85ebca6b) + Math.imul(draw, 0xc2b2ae35);
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x7feb352d);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x846ca68b);
  return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
}

/** Undefined for a day without activity, which includes any outside the last 90 days and today. */
export function trafficOn(profile: TrafficProfile, day: number, today: Today): Traffic | undefined {
  const age = today.day - day;
  if (age < 0 || age > HISTORY_DAYS) return undefined;
  const near = (draw: number, spread: number): number =>
    1 + spread * (chance(profile.seed, day, draw) + chance(profile.seed, day, draw + 10) - 1);
  const whole = (mean: number, draw: number): number =>
    Math.floor(mean + chance(profile.seed, day, draw));
  const incident = age <= (profile.incident?.days ?? -1) ? profile.incident?.kind : undefined;
  const volume =
    (WEEKDAY_SHARES[(day + 4) % 7] ?? 1) *
    (profile.surge?.day === day ? profile.surge.times : age === 0 ? today.elapsedShare : 1) *
    (incident === 'spend_spike' ? 3 : incident === 'delivery_collapse' ? 0.05 : 1);
  const meanClicks = profile.clicksPerDay * volume * near(1, 0.25);
  const impressions = whole(meanClicks * 24 * near(2, 0.15), 3);
  if (impressions === 0) return undefined;
  const clicks = Math.min(impressions, whole(meanClicks, 4));
  const costPerClick = profile.costPerClick * near(5, 0.12) * (incident === 'cpc_jump' ? 2.2 : 1);
  const rate = incident === 'conversion_drop' ? 0 : profile.conversionRate * near(6, 0.5);
  const conversions = whole(clicks * rate, 7);
  return {
    impressions,
    clicks,
    spendCents: Math.round(clicks * costPerClick * 100),
    conversions,
    revenueCents: Math.round(conversions * profile.orderValue * near(8, 0.3) * 100),
  };
}

/** False if none of the parts has any traffic to multiply. */
export function plantSurge(
  parts: readonly { readonly traffic?: TrafficProfile }[],
  timeZone: string,
  times: number,
): boolean {
  const profiles = parts.flatMap(({ traffic }) => traffic ?? []);
  const surge = times > 0 ? { day: todayIn(timeZone).day, times } : undefined;
  for (const profile of profiles) profile.surge = surge;
  return profiles.length > 0;
}
