import { METRICS, VALUE_OF } from '../figures.rules.js';
import type { ClientLine } from './client-lines.js';
import { type CampaignLine, type Compared, isSuspect } from './report.rules.js';

export const SORTS = ['wastedSpend', 'spendChange', ...METRICS] as const;
type Sort = (typeof SORTS)[number];

const changeOrMetric = (
  { sums, previous }: Compared,
  sort: Exclude<Sort, 'wastedSpend'>,
): number | bigint | null =>
  sort === 'spendChange' ? sums.spendMicros - previous.spendMicros : VALUE_OF[sort](sums);

export function sortValue(line: CampaignLine, sort: Sort): number | bigint | null {
  // One micro puts a suspect campaign after all waste, and before the rest.
  if (sort === 'wastedSpend') return isSuspect(line) ? 1n : (line.wastedMicros ?? 0n);
  return changeOrMetric(line, sort);
}

export function clientSortValue({ summary }: ClientLine, sort: Sort): number | bigint | null {
  if (!summary) return null;
  if (sort === 'wastedSpend') return summary.wastedMicros || BigInt(summary.suspectCampaigns > 0);
  return changeOrMetric(summary, sort);
}
