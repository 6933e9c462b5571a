import { type Page, Refusal, RefusalError, sha256 } from '#libs/kernel';
import type { Rankable, Ranked } from './ranking.rules.js';

export const CURSOR = /^\d{1,9}-[0-9a-f]{8}$/;

const STALE_CURSOR = new Refusal(
  409,
  'stale_cursor',
  'cursor: the arguments or the ranking have changed since the page before, so going on would skip ' +
    'or repeat items. Ask again without cursor; a larger limit needs fewer pages.',
);

/** Says how many entries were given, and which. Their order among themselves may change. */
function cursorAfter(entries: readonly Ranked<Rankable>[], count: number): string {
  const given = entries.slice(0, count).map(({ entry }) => `${entry.account.id} ${entry.key}`);
  return `${count}-${sha256(given.sort().join('\n')).slice(0, 8)}`;
}

/** Where a page begins. It may come from a later read than the page before; a refusal is thrown. */
export function startOf(entries: readonly Ranked<Rankable>[], cursor?: string): number {
  if (cursor === undefined) return 0;
  const start = Number.parseInt(cursor, 10);
  if (cursor !== cursorAfter(entries, start)) throw new RefusalError(STALE_CURSOR);
  return start;
}

export function pageAt<Entry extends Rankable>(
  entries: readonly Ranked<Entry>[],
  start: number,
  limit: number,
): Page<Ranked<Entry>> {
  const end = start + limit;
  const nextCursor = end < entries.length ? cursorAfter(entries, end) : null;
  return { items: entries.slice(start, end), nextCursor };
}
