import { sum } from '#libs/kernel';
import type { SpendDay } from './spike.rules.js';

const WEEK_DAYS = 7;
// A top-up must clear the threshold by this much, or funds that hover there would be news each day.
const RECOVERED = 1.5;

/** Over the last seven whole days, so that a weekend counts as it will again. */
export const dailySpend = (days: readonly SpendDay[], today: number): number =>
  sum(days, ({ day, spend }) => (day < today && day >= today - WEEK_DAYS ? spend : 0)) / WEEK_DAYS;

export const areFundsLow = (funds: number, daily: number, days: number, minimum: number): boolean =>
  daily >= minimum && funds < daily * days;

export const haveFundsRecovered = (funds: number, daily: number, days: number): boolean =>
  funds > 0 && funds >= daily * days * RECOVERED;

export const hoursLeft = (funds: number, daily: number): number =>
  Math.max(1, Math.round((24 * funds) / daily));

/**
 * The platform stops every campaign when the money runs out, and only a top-up cures that. A pause
 * helps where it keeps others running meanwhile: the biggest spender's, if it is not alone.
 */
export function pauseToStretch(
  funds: number,
  dailyByCampaign: ReadonlyMap<string, number>,
): { campaignId: string; hours: number } | undefined {
  const [biggest, ...others] = [...dailyByCampaign].sort((left, right) => right[1] - left[1]);
  const rest = sum(others, ([, daily]) => daily);
  return biggest && funds > 0 && rest > 0
    ? { campaignId: biggest[0], hours: hoursLeft(funds, rest) }
    : undefined;
}
