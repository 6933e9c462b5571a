import type { AdAccount } from '../../port/account.js';
import type { Campaign, Status } from '../../port/campaign.js';
import type { MetricsQuery, MetricsRow } from '../../port/metrics.js';
import type { Discovery } from '../../port/platform.js';

const MAX_EXAMPLES = 5;

/** One line for all the cases of one kind, or none. */
function finding(what: string, cases: Iterable<string>): string[] {
  const all = [...new Set(cases)];
  if (all.length === 0) return [];
  const more = all.length > MAX_EXAMPLES ? ` and ${all.length - MAX_EXAMPLES} more` : '';
  return [`${what}: ${all.slice(0, MAX_EXAMPLES).join(', ')}${more}`];
}

function repeated(keys: readonly string[]): string[] {
  const seen = new Set<string>();
  return keys.filter((key) => seen.size === seen.add(key).size);
}

type Listed = { readonly id: string; readonly groupId?: string; readonly status: Status };

/** `groupIds` are the groups that keywords or ads should belong to. */
export function listFindings(items: readonly Listed[], groupIds?: ReadonlySet<string>): string[] {
  const nameOf = ({ id, groupId }: Listed): string => (groupId ? `${groupId}/${id}` : id);
  const isStray = ({ groupId }: Listed): boolean => groupIds?.has(groupId ?? '') === false;
  return [
    ...finding('Unknown status', items.filter(({ status }) => status === 'unknown').map(nameOf)),
    ...finding('Listed twice', repeated(items.map(nameOf))),
    ...finding('In a group that is not listed', items.filter(isStray).map(nameOf)),
  ];
}

export function metricsFindings(
  rows: readonly MetricsRow[],
  { level, from, to, campaignIds }: MetricsQuery,
  campaigns: readonly Campaign[] | undefined,
): string[] {
  const expected = campaignIds ?? campaigns?.map(({ id }) => id);
  const known = expected && new Set(expected);
  const nameOf = ({ campaignId, groupId, keywordId, date }: MetricsRow): string =>
    `${[campaignId, groupId, keywordId].filter(Boolean).join('/')} on ${date}`;
  const where = (isOdd: (row: MetricsRow) => boolean): string[] => rows.filter(isOdd).map(nameOf);
  const lacksId = (row: MetricsRow): boolean =>
    (level !== 'campaign' && !row.groupId) || (level === 'keyword' && !row.keywordId);
  const isNegative = (row: MetricsRow): boolean =>
    [row.impressions, row.clicks, row.spendMicros, row.conversions ?? 0].some((value) => value < 0);
  const strangers = rows.map((row) => row.campaignId).filter((id) => known?.has(id) === false);
  return [
    ...finding('Rows for unknown campaigns', strangers),
    ...finding(
      `Rows outside ${from} to ${to}`,
      where(({ date }) => date < from || date > to),
    ),
    ...finding(`Rows that name no ${level}`, where(lacksId)),
    ...finding('Negative figures', where(isNegative)),
    ...finding('Repeated rows', repeated(rows.map(nameOf))),
  ];
}

export function discoveryFindings(stored: readonly AdAccount[], { accounts }: Discovery): string[] {
  const live = new Map(accounts.map((account) => [account.externalId, account]));
  const changed = (field: 'currency' | 'timeZone'): string[] =>
    stored.flatMap((account) => {
      const now = live.get(account.externalId)?.[field] ?? account[field];
      return now === account[field] ? [] : [`${account.id} (${account[field]}, now ${now})`];
    });
  const lost = stored.filter(({ externalId }) => !live.has(externalId)).map(({ id }) => id);
  return [
    ...finding('No longer reached', lost),
    ...finding('Another currency', changed('currency')),
    ...finding('Another time zone', changed('timeZone')),
  ];
}
