import { dateOf, totalMicros } from '#libs/kernel';
import type { Funds, MetricsRow } from '../../port/metrics.js';
import { type AccountDays, type Days, daysBefore, lengthOf } from '../days.rules.js';
import { priceMicros } from '../figures.rules.js';
import { addUp, byCampaign, isIdle, rowsIn, sumCampaign, type Sums } from '../sums.rules.js';

// A campaign as good as the others gets no conversion from this many CPAs one time in twenty.
const CPAS_TO_JUDGE = 3n;
const PACE_DAYS = 7;

export const WASTE_DEFINITION =
  'wastedSpend is all the spend of a campaign that tracks conversions, had none in the period, and ' +
  `spent at least ${CPAS_TO_JUDGE} times the CPA of its account's converting campaigns. It is null ` +
  'where that cannot be judged, and unjudgedSpend adds those campaigns up: they may be fine. ' +
  'Two verdicts are not counted as waste, but need a look: conversions_stopped (it converted in ' +
  'the period before, and the platform now gives no value) and expensive (its CPA is over ' +
  `${CPAS_TO_JUDGE} times that of the account's other converting campaigns).`;

export type Verdict =
  | 'converting'
  | 'expensive'
  | 'wasted'
  | 'conversions_stopped'
  | 'untracked'
  | 'too_little_spend'
  | 'no_conversions_in_account';

/** The verdicts that call for a look, though no waste can be stated. */
export const isSuspect = ({ verdict }: CampaignLine): boolean =>
  verdict === 'expensive' || verdict === 'conversions_stopped';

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
  readonly suspectCampaigns: number;
  readonly unjudgedMicros: bigint;
}

export const previousOf = (days: Days): Days => daysBefore(days, lengthOf(days));

/** It must hold with one more conversion, since a small count is mostly chance. */
function isExpensive(spendMicros: bigint, conversions: number, converting: Sums): boolean {
  const ofOthers = priceMicros(
    converting.spendMicros - spendMicros,
    (converting.conversions ?? 0) - conversions,
  );
  if (!ofOthers) return false;
  return (priceMicros(spendMicros, conversions + 1) ?? 0n) >= CPAS_TO_JUDGE * ofOthers;
}

/** `converting` is the sum of the account's campaigns that had conversions. */
function verdictOn({ sums, previous }: Compared, converting: Sums): Verdict {
  const { conversions, spendMicros } = sums;
  if (conversions)
    return isExpensive(spendMicros, conversions, converting) ? 'expensive' : 'converting';
  if (spendMicros === 0n) return 'too_little_spend';
  if (conversions === null) return previous.conversions ? 'conversions_stopped' : 'untracked';
  const usualCpaMicros = priceMicros(converting.spendMicros, converting.conversions);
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

  return campaigns.map(({ id, sums, previous }) => {
    const verdict = verdictOn({ sums, previous }, converting);
    const otherwise = sums.conversions ? 0n : null;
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
    suspectCampaigns: lines.filter(isSuspect).length,
    unjudgedMicros: totalMicros(unjudged.map(({ sums }) => sums.spendMicros)),
  };
}

export type Runway =
  | { readonly daysLeft: number; readonly dailySpendMicros: bigint; readonly overDays: number }
  | { readonly daysLeft: 0 | null; readonly reason: string };

/** How long the funds last at the pace of the latest whole days. The rows cover both periods. */
export function runwayOf(funds: Funds, rows: readonly MetricsRow[], days: AccountDays): Runway {
  if (funds.kind === 'unavailable') return { daysLeft: null, reason: funds.reason };
  // An account that ran dry has no pace to go by, and is the most urgent of all.
  if (funds.micros <= 0n) return { daysLeft: 0, reason: 'The funds have run out.' };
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
    daysLeft: Number((funds.micros * BigInt(overDays)) / spentMicros),
    dailySpendMicros: priceMicros(spentMicros, overDays) ?? 0n,
    overDays,
  };
}

const LOW_FUNDS_DAYS = 7;

export const isLowOnFunds = ({ runway }: { readonly runway: Runway }): boolean =>
  runway.daysLeft !== null && runway.daysLeft < LOW_FUNDS_DAYS;
