import { groupBy } from '#libs/kernel';
import type { MetricsRow } from '../port/metrics.js';
import { datesOf, type Days } from './days.rules.js';

/** All that adds up. Every ratio is made from these, and never from other ratios. */
export interface Sums {
  impressions: number;
  clicks: number;
  spendMicros: bigint;
  conversions: number | null;
  revenueMicros: bigint | null;
  /** The part of the clicks and spend that comes from campaigns that report conversions. */
  trackedClicks: number;
  trackedSpendMicros: bigint;
  /** The part of the spend that comes from campaigns that report revenue. */
  valuedSpendMicros: bigint;
}

const NO_SUMS: Readonly<Sums> = {
  impressions: 0,
  clicks: 0,
  spendMicros: 0n,
  conversions: null,
  revenueMicros: null,
  trackedClicks: 0,
  trackedSpendMicros: 0n,
  valuedSpendMicros: 0n,
};

export const byCampaign = (rows: readonly MetricsRow[]): Map<string, MetricsRow[]> =>
  groupBy(rows, (row) => row.campaignId);

export function rowsIn(rows: readonly MetricsRow[], days: Days): MetricsRow[] {
  const { from, to } = datesOf(days);
  return rows.filter(({ date }) => date >= from && date <= to);
}

/** Platforms write 0 for the revenue of conversions that carry no value, such as leads. */
export function withoutUnmeasuredRevenue(rows: readonly MetricsRow[]): readonly MetricsRow[] {
  const isUnmeasured =
    !rows.some((row) => row.revenueMicros) && rows.some((row) => row.conversions);
  if (!isUnmeasured) return rows;
  return rows.map((row) => (row.revenueMicros === null ? row : { ...row, revenueMicros: null }));
}

/**
 * Sums rows of one campaign. Tracking belongs to the campaign over the whole range, whose sums are
 * `whole` when the rows are only some of it: a platform may give no value on a day without
 * conversions, and leaving that day's spend out would flatter the CPA.
 */
export function sumCampaign(rows: readonly MetricsRow[], whole?: Sums): Sums {
  const sums = { ...NO_SUMS };
  for (const row of rows) addCounts(sums, row);
  const { conversions, revenueMicros } = whole ?? sums;
  if (conversions !== null) {
    sums.trackedClicks = sums.clicks;
    sums.trackedSpendMicros = sums.spendMicros;
  }
  if (revenueMicros !== null) sums.valuedSpendMicros = sums.spendMicros;
  return sums;
}

function addCounts(sums: Sums, part: MetricsRow | Sums): void {
  sums.impressions += part.impressions;
  sums.clicks += part.clicks;
  sums.spendMicros += part.spendMicros;
  if (part.conversions !== null) sums.conversions = (sums.conversions ?? 0) + part.conversions;
  if (part.revenueMicros !== null) {
    sums.revenueMicros = (sums.revenueMicros ?? 0n) + part.revenueMicros;
  }
}

/** The parts must be in one currency. */
export function addUp(parts: Iterable<Sums>): Sums {
  const sums = { ...NO_SUMS };
  for (const part of parts) {
    addCounts(sums, part);
    sums.trackedClicks += part.trackedClicks;
    sums.trackedSpendMicros += part.trackedSpendMicros;
    sums.valuedSpendMicros += part.valuedSpendMicros;
  }
  return sums;
}

export const sumAccount = (rows: readonly MetricsRow[]): Sums =>
  addUp([...byCampaign(rows).values()].map((ofCampaign) => sumCampaign(ofCampaign)));

export const isIdle = (sums: Sums): boolean =>
  !(sums.impressions || sums.clicks || sums.spendMicros || sums.conversions || sums.revenueMicros);
