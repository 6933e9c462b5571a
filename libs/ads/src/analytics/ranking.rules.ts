import type { Client } from '#libs/identity';
import { groupBy } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import { VALUE_OF } from './figures.rules.js';
import type { Sums } from './sums.rules.js';

export interface OfAccount {
  readonly account: AdAccount;
  readonly client?: Client;
}

export type Ranked<Entry> = { readonly rank: number; readonly entry: Entry };

export type Order = 'desc' | 'asc';

type SortValue = number | bigint | null;

/** Money is added and ranked only within a pool: one currency, with sandbox money kept apart. */
export const poolOf = ({ account }: OfAccount): string =>
  `${account.sandbox ? 'sandbox' : 'real'} ${account.currency}`;

export function compare<Value extends string | number | bigint>(left: Value, right: Value): number {
  return left < right ? -1 : Number(left > right);
}

export const poolsOf = <Entry extends OfAccount>(
  entries: readonly Entry[],
): [Entry, ...Entry[]][] =>
  [...groupBy(entries, poolOf)]
    .sort(([left], [right]) => compare(left, right))
    .map(([, pool]) => pool);

/** An entry with no value comes last in either order. */
function byValue(left: SortValue, right: SortValue, order: Order): number {
  if (left === null || right === null) return Number(left === null) - Number(right === null);
  return order === 'asc' ? compare(left, right) : compare(right, left);
}

export interface Rankable extends OfAccount {
  /** Settles ties, so that pages neither repeat nor skip an entry. */
  readonly key: string;
  readonly sums?: Sums;
}

/**
 * Ranks each pool by itself. The list holds every pool's first, then every pool's second, so that
 * one currency with many campaigns does not push the others off the first page.
 */
export function rankInPools<Entry extends Rankable>(
  entries: readonly Entry[],
  valueOf: (entry: Entry) => SortValue,
  order: Order = 'desc',
): Ranked<Entry>[] {
  const rankPool = (pool: Entry[]): Ranked<Entry>[] =>
    pool
      .map((entry) => ({
        entry,
        value: valueOf(entry),
        spend: entry.sums ? VALUE_OF.spend(entry.sums) : null,
      }))
      .sort(
        (left, right) =>
          byValue(left.value, right.value, order) ||
          byValue(left.spend, right.spend, 'desc') ||
          compare(left.entry.account.id, right.entry.account.id) ||
          compare(left.entry.key, right.entry.key),
      )
      .map(({ entry }, index) => ({ rank: index + 1, entry }));
  return poolsOf(entries)
    .flatMap(rankPool)
    .sort((left, right) => left.rank - right.rank);
}
