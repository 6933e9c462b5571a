import { RefusalError } from '#libs/kernel';
import type { MetricsLevel, MetricsRow } from '../port/metrics.js';
import { readDigits } from '../transport/digits.js';
import { refusals } from './errors.js';

/** What a report's row should hold. It is checked by hand, since a schema costs too much per row. */
export interface WireRow {
  readonly campaign?: { readonly id?: unknown };
  readonly adGroup?: { readonly id?: unknown };
  readonly adGroupCriterion?: { readonly criterionId?: unknown };
  readonly searchTermView?: { readonly searchTerm?: unknown };
  readonly campaignSearchTermView?: { readonly searchTerm?: unknown };
  readonly segments?: { readonly date?: unknown; readonly conversionAction?: unknown };
  readonly metrics?: Readonly<Record<string, unknown>>;
}

export type OpenRow = { -readonly [Key in keyof MetricsRow]: MetricsRow[Key] };

function unreadable(field: string): never {
  throw new RefusalError(refusals.unreadable(`at ${field} in a report`));
}

export const readText = (value: unknown, field: string): string =>
  typeof value === 'string' && value !== '' ? value : unreadable(field);

/** An int64 comes as a string, and a metric that is left out is zero. */
function readCount(value: unknown = '0', field: string): number {
  const count = typeof value === 'string' ? Number(value) : Number.NaN;
  return Number.isSafeInteger(count) ? count : unreadable(field);
}

function readMicros(value: unknown = '0'): bigint {
  const micros = typeof value === 'string' ? readDigits(value) : Number.NaN;
  if (micros >= 0) return BigInt(micros);
  try {
    return BigInt(readText(value, 'metrics.costMicros'));
  } catch {
    return unreadable('metrics.costMicros');
  }
}

export const readDouble = (value: unknown = 0): number =>
  typeof value === 'number' && Math.abs(value) < Number.MAX_SAFE_INTEGER
    ? value
    : unreadable('the conversions');

/** Google gives conversion value as a double of whole units, so it is rounded once, here. */
export const readValueMicros = (value: unknown): bigint =>
  value === 0 ? 0n : BigInt(Math.round(readDouble(value) * 1e6));

export function toRow(wire: WireRow | null, level: MetricsLevel, firstDay: string): OpenRow {
  const metrics = wire?.metrics ?? {};
  const row: OpenRow = {
    date: level === 'term' ? firstDay : readText(wire?.segments?.date, 'segments.date'),
    campaignId: readText(wire?.campaign?.id, 'campaign.id'),
    impressions: readCount(metrics['impressions'], 'metrics.impressions'),
    clicks: readCount(metrics['clicks'], 'metrics.clicks'),
    spendMicros: readMicros(metrics['costMicros']),
    conversions: readDouble(metrics['conversions']),
    revenueMicros: readValueMicros(metrics['conversionsValue']),
  };
  if (level === 'term') {
    const view = wire?.searchTermView ?? wire?.campaignSearchTermView;
    row.query = readText(view?.searchTerm, 'searchTerm');
    // Performance Max has no groups.
    if (!wire?.searchTermView) return row;
  }
  if (level !== 'campaign') row.groupId = readText(wire?.adGroup?.id, 'adGroup.id');
  if (level === 'keyword') {
    row.keywordId = readText(wire?.adGroupCriterion?.criterionId, 'adGroupCriterion.criterionId');
  }
  return row;
}
