import { RefusalError } from '#libs/kernel';
import type { MetricsRow } from '../port/metrics.js';
import { refusals } from './errors.js';
import { microsOf } from './wire.js';

/** A plan or a group whose figures were asked for. */
export interface Subject {
  readonly campaignId: string;
  readonly groupId?: string;
  readonly hasGoal: boolean;
}

// These replies are too large for a schema, so each value is checked as it is read.
type RawRow = {
  readonly date?: unknown;
  readonly base?: {
    readonly shows?: unknown;
    readonly clicks?: unknown;
    readonly spent?: unknown;
    /** `base.goals` beside it is myTarget's older counter, and is never read. */
    readonly vk?: { readonly goals?: unknown };
  };
  readonly romi?: { readonly value?: unknown };
} | null;

type RawItem = { readonly id?: unknown; readonly rows?: unknown } | null;

function unreadable(field: string): never {
  throw new RefusalError(refusals.unreadable(`statistics: ${field}`));
}

function countOf(value: unknown, field: string): number {
  const count = typeof value === 'string' && value !== '' ? Number(value) : value;
  return typeof count === 'number' && count >= 0 && count < Infinity ? count : unreadable(field);
}

function readItem(raw: readonly RawRow[], subject: Subject, into: MetricsRow[]): void {
  const { campaignId, groupId, hasGoal } = subject;
  // VK writes 0 for what it does not measure. That is so of conversions where there is no goal and
  // none was counted, and of revenue where conversions never carry a value.
  const converts = raw.some((row) => Number(row?.base?.vk?.goals) > 0);
  const earns = raw.some((row) => Number(row?.romi?.value) > 0);
  const knowsConversions = hasGoal || converts;
  const knowsRevenue = earns || (hasGoal && !converts);
  for (const row of raw) {
    const { date, base, romi } = row ?? unreadable('rows');
    if (typeof date !== 'string' || date.length !== 10) unreadable('date');
    const impressions = countOf(base?.shows, 'base.shows');
    const clicks = countOf(base?.clicks, 'base.clicks');
    const spendMicros = microsOf(base?.spent) ?? unreadable('base.spent');
    const goals = base?.vk?.goals ?? null;
    const value = romi?.value ?? null;
    const conversions = knowsConversions && goals !== null ? countOf(goals, 'base.vk.goals') : null;
    const revenueMicros =
      knowsRevenue && value !== null ? (microsOf(value) ?? unreadable('romi.value')) : null;
    if (!impressions && !clicks && !spendMicros && !conversions && !revenueMicros) continue;
    into.push({
      date,
      campaignId,
      groupId,
      impressions,
      clicks,
      spendMicros,
      conversions,
      revenueMicros,
    });
  }
}

export function readStatistics(reply: unknown, byId: ReadonlyMap<string, Subject>): MetricsRow[] {
  const items = (reply as { items?: unknown } | null | undefined)?.items;
  if (!Array.isArray(items)) unreadable('items');
  const rows: MetricsRow[] = [];
  for (const item of items as RawItem[]) {
    const subject = byId.get(String(item?.id)) ?? unreadable('an id that was not asked for');
    if (!Array.isArray(item?.rows)) unreadable('rows');
    readItem(item.rows as RawRow[], subject, rows);
  }
  return rows;
}
