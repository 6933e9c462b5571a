import type { Funds, MetricsRow } from '../../port/metrics.js';
import { type AccountDays, dateOf, type Days, daysBefore, lengthOf } from '../days.rules.js';
import { priceMicros } from '../figures.rules.js';
import {
  addUp,
  byCampaign,
  isIdle,
  rowsIn,
  sumCampaign,
  type Sums,
  totalMicros,
} from '../sums.rules.js';

// A campaign as good as the others gets no conversion from this many CPAs one time in twenty.
const CPAS_TO_JUDGE = 3n;
const PACE_DAYS = 7;

export const WASTE_DEFINITION =
  'wastedSpend is all the spend of a campaign that tracks conversions, had none in the period, and ' +
  `spent at least ${CPAS_TO_JUDGE} times the CPA of its account's converting campaigns. It is null ` +
  'where that cannot be judged, and unjudgedSpend adds those campaigns up: they may be fine.';

export type Verdict =
  'converting' | 'wasted' | 'untracked' | 'too_little_spend' | 'no_conversions_in_account';

export interface Compared {
  readonly sums: Sums;
  readonly previous: Sums;
}

export interface CampaignLine extends Compared {
  readonly campaignId: string;
  readonly verdict: Verdict;
  readonly wastedMicros: bigint | null;
}

export interface Summary extends Compared {
  readonly wastedMicros: bigint | null;
  readonly wastingCampaigns: number;
  readonly unjudgedMicros: bigint;
}

export const previousOf = (days: Days): Days => daysBefore(days, lengthOf(days));

function verdictOn({ conversions, spendMicros }: Sums, usualCpaMicros: bigint | null): Verdict {
  if (conversions) return 'converting';
  if (spendMicros === 0n) return 'too_little_spend';
  if (conversions === null) return 'untracked';
  // An account that never converts looks the same as one whose tracking is missing or broken.
  if (usualCpaMicros === null) return 'no_conversions_in_account';
  return spendMicros >= CPAS_TO_JUDGE * usualCpaMicros ? 'wasted' : 'too_little_spend';
}

/** One account's campaigns that were active in `days` or the period before, which its rows cover. */
export function campaignLines(rows: readonly MetricsRow[], days: Days): CampaignLine[] {
  const from = dateOf(days.first);
  const campaigns = [...byCampaign(rows)]
    .map(([id, ofCampaign]) => {
      const periods: Record<keyof Compared, MetricsRow[]> = { sums: [], previous: [] };
      for (const row of ofCampaign) (row.date >= from ? periods.sums : periods.previous).push(row);
      return { id, sums: sumCampaign(periods.sums), previous: sumCampaign(periods.previous) };
    })
    .filter(({ sums, previous }) => !isIdle(sums) || !isIdle(previous));
  const converting = addUp(campaigns.map(({ sums }) => sums).filter((sums) => sums.conversions));
  const usualCpaMicros = priceMicros(converting.spendMicros, converting.conversions);

  return campaigns.map(({ id, sums, previous }) => {
    const verdict = verdictOn(sums, usualCpaMicros);
    const otherwise = verdict === 'converting' ? 0n : null;
    const wastedMicros = verdict === 'wasted' ? sums.spendMicros : otherwise;
    return { campaignId: id, sums, previous, verdict, wastedMicros };
  });
}

/** The lines must be in one currency. */
export function summarize(lines: readonly CampaignLine[]): Summary {
  const judged = lines.flatMap(({ wastedMicros }) => wastedMicros ?? []);
  const unjudged = lines.filter(({ wastedMicros }) => wastedMicros === null);
  return {
    sums: addUp(lines.map(({ sums }) => sums)),
    previous: addUp(lines.map(({ previous }) => previous)),
    wastedMicros: judged.length > 0 ? totalMicros(judged) : null,
    wastingCampaigns: lines.filter(({ verdict }) => verdict === 'wasted').length,
    unjudgedMicros: totalMicros(unjudged.map(({ sums }) => sums.spendMicros)),
  };
}

export type Runway =
  | { readonly daysLeft: number; readonly dailySpendMicros: bigint; readonly overDays: number }
  | { readonly daysLeft: null; readonly reason: string };

/** How long the funds last at the pace of the latest whole days. The rows cover both periods. */
export function runwayOf(funds: Funds, rows: readonly MetricsRow[], days: AccountDays): Runway {
  if (funds.kind === 'unavailable') return { daysLeft: null, reason: funds.reason };
  const yesterday = days.today - 1;
  if (days.last < yesterday) {
    return { daysLeft: null, reason: 'The funds are as of now, but the period ended earlier.' };
  }
  const first = Math.max(days.today - PACE_DAYS, previousOf(days).first);
  const recent = { first, last: yesterday };
  const spentMicros = totalMicros(rowsIn(rows, recent).map((row) => row.spendMicros));
  const overDays = lengthOf(recent);
  if (spentMicros <= 0n) return { daysLeft: null, reason: 'Nothing was spent in the latest days.' };
  return {
    daysLeft: Math.max(0, Number((funds.micros * BigInt(overDays)) / spentMicros)),
    dailySpendMicros: priceMicros(spentMicros, overDays) ?? 0n,
    overDays,
  };
}
