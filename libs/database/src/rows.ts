import type { Page, PageRequest } from '#libs/kernel';

/** Turns rows into one array per column: the parameters of a single `unnest` insert. */
export const columnsOf = <Row>(rows: readonly Row[], names: readonly (keyof Row)[]): unknown[][] =>
  names.map((name) => rows.map((row) => row[name]));

/** Parameters for `revision < $n ORDER BY revision DESC LIMIT $m`. The extra row shows a next page. */
export const newestFirst = ({ limit, cursor }: PageRequest): [before: string, limit: number] => [
  cursor ?? String(Number.MAX_SAFE_INTEGER),
  limit + 1,
];

export function pageOfRows<Row extends { revision: string }, Item>(
  rows: readonly Row[],
  { limit }: PageRequest,
  toItem: (row: Row) => Item,
): Page<Item> {
  const shown = rows.slice(0, limit);
  const nextCursor = rows.length > limit ? shown.at(-1)?.revision : undefined;
  return { items: shown.map(toItem), nextCursor: nextCursor ?? null };
}
