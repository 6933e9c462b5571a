import { stringify } from 'csv-stringify/sync';
import { asText, capitalized, CSV_OPTIONS, toTimestamp } from '#libs/kernel';
import type { Campaign } from '../../port/campaign.js';
import { datesOf } from '../days.rules.js';
import { METRICS, VALUE_OF } from '../figures.rules.js';
import type { OfAccount } from '../ranking.rules.js';
import type { Sums } from '../sums.rules.js';
import type { AccountRead, Gap } from '../surveyor.js';
import { type CampaignLine, previousOf } from './report.rules.js';

type Cell = string | number | bigint | null | undefined;

export interface ReportedAccount extends AccountRead {
  readonly campaigns: ReadonlyMap<string, Campaign>;
  readonly lines: readonly CampaignLine[];
}

const COLUMNS = [
  'client',
  'platform',
  'accountId',
  'accountName',
  'sandbox',
  'currency',
  'note',
  'campaignId',
  'campaignName',
  'status',
  'verdict',
  'wastedSpend',
  ...METRICS,
  ...METRICS.map((name) => `previous${capitalized(name)}`),
  'from',
  'to',
  'previousFrom',
  'previousTo',
  'timeZone',
  'goals',
  'attribution',
  'vat',
  'readAt',
];

const accountCells = ({ account, client }: OfAccount, note: string): Cell[] => [
  asText(client?.label),
  account.platform,
  account.id,
  asText(account.name),
  String(account.sandbox),
  account.currency,
  asText(note),
];

const metricCells = (sums: Sums): Cell[] => METRICS.map((name) => VALUE_OF[name](sums));

function rowsOf(read: ReportedAccount): Cell[][] {
  const { account, days, basis, campaigns } = read;
  const start = accountCells(read, days.last === days.today ? 'The last day was not over.' : '');
  const end = [
    ...Object.values(datesOf(days)),
    ...Object.values(datesOf(previousOf(days))),
    account.timeZone,
    asText(basis.goals),
    basis.attribution,
    basis.vat,
    toTimestamp(read.readAtMs),
  ];
  return read.lines.map(({ campaignId, verdict, wastedMicros, sums, previous }) => {
    const campaign = campaigns.get(campaignId);
    return start.concat(
      [asText(campaignId), asText(campaign?.name), campaign?.status, verdict, wastedMicros],
      metricCells(sums),
      metricCells(previous),
      end,
    );
  });
}

/** Every campaign of the report, after a row for each account that is missing from it. */
export function reportCsv(reads: readonly ReportedAccount[], gaps: readonly Gap[]): string {
  const gapRows = gaps.map((gap) => {
    const cells = accountCells(gap, `Not read: ${gap.refusal.message}`);
    return COLUMNS.map((_, index) => cells[index]);
  });
  return stringify([COLUMNS, ...gapRows, ...reads.flatMap(rowsOf)], CSV_OPTIONS);
}
