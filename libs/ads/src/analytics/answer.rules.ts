import { dateOf, groupBy, toTimestamp } from '#libs/kernel';
import { accountView } from '../connections/account-view.js';
import { datesOf } from './days.rules.js';
import type { CommonArgs } from './fields.js';
import { pageAt, startOf } from './paging.rules.js';
import {
  compare,
  type OfAccount,
  type Rankable,
  poolOf,
  poolsOf,
  type Ranked,
} from './ranking.rules.js';
import type { AccountRead, Gap, Survey } from './surveyor.js';

const DEFAULT_LIMIT = 50;
// Figures and ids take about three bytes to a token.
const MAX_DEFAULT_BYTES = 28_000;
// Accounts and totals are described up to this many, and beyond it only if an item needs them.
const ALWAYS_DESCRIBED = 10;

export interface Answer<Entry, Read extends AccountRead> {
  readonly args: CommonArgs;
  readonly survey: Survey<Read>;
  readonly entries: readonly Ranked<Entry>[];
  readonly notes?: readonly (string | false)[];
  /** Fields of the tool's own. */
  readonly extra?: object;
  /** Its items stand for several accounts each, so they need none of them described. */
  readonly isAboveAccounts?: boolean;
  item(entry: Entry): object;
  /** The totals of accounts in one currency. */
  total(reads: readonly Read[], currency: string): object;
  aboutAccount?(read: Read): object;
}

/** The most entries that the page may hold. */
export const candidatesOf = <Entry extends Rankable>(
  entries: readonly Ranked<Entry>[],
  args: CommonArgs,
): Ranked<Entry>[] =>
  pageAt(entries, startOf(entries, args.cursor), args.limit ?? DEFAULT_LIMIT).items;

/** Marks an item with its account, and says so if its money is not real. */
export const ofAccountView = ({ account, client }: OfAccount): object => ({
  client: client?.label,
  accountId: account.id,
  sandbox: account.sandbox || undefined,
});

const basisView = ({ account, days, basis, readAtMs }: AccountRead): object => ({
  ...accountView(account),
  ...datesOf(days),
  partialDay: days.last === days.today ? dateOf(days.today) : undefined,
  ...basis,
  readAt: toTimestamp(readAtMs),
});

const gapsView = (gaps: readonly Gap[]): object[] =>
  [...groupBy(gaps, ({ account, refusal }) => `${account.platform} ${refusal.code}`).values()].map(
    (alike) => ({
      platform: alike[0].account.platform,
      accountIds: alike.map(({ account }) => account.id),
      code: alike[0].refusal.code,
      message: alike[0].refusal.message,
    }),
  );

function cautionsOf({ reads, gaps }: Survey, { campaignIds = [] }: CommonArgs): (string | false)[] {
  const pools = poolsOf(reads);
  const differsInAPool = (valueOf: (read: AccountRead) => string): boolean =>
    pools.some((pool) => new Set(pool.map(valueOf)).size > 1);
  const unseen = new Set(campaignIds);
  for (const { rows } of unseen.size > 0 ? reads : []) {
    for (const { campaignId } of rows) unseen.delete(campaignId);
  }
  return [
    gaps.length > 0 &&
      `Incomplete: ${gaps.length} of ${gaps.length + reads.length} accounts could not be read and are in no figure here. See gaps.`,
    pools.length > 1 &&
      'Each currency is added and ranked by itself, as is sandbox money. Compare no amounts or ranks across them.',
    reads.some(({ days }) => days.last === days.today) &&
      'The range includes today, which is not over: see partialDay in accounts.',
    differsInAPool(({ days }) => `${days.first} ${days.last}`) &&
      "The accounts' time zones give them different dates, and a total adds each account's own.",
    differsInAPool(({ basis }) => basis.vat) && 'A total adds spend on different VAT bases.',
    differsInAPool(({ account }) => account.platform) &&
      'Each platform counts conversions by its own goals and attribution, so two may claim one sale.',
    campaignIds.length > 0 &&
      'Only the campaignIds asked for are counted, in totals and in figures of accounts too.',
    unseen.size > 0 &&
      `No figures were found for campaignIds ${[...unseen].join(', ')}: they were idle, or are not in these accounts.`,
  ];
}

/** All that are needed, and others while the list is short. */
function described<Item>(all: readonly Item[], isNeeded: (item: Item) => boolean): Item[] {
  let room = ALWAYS_DESCRIBED - all.filter(isNeeded).length;
  return all.filter((item) => isNeeded(item) || room-- > 0);
}

function render<Entry extends Rankable, Read extends AccountRead>(
  answer: Answer<Entry, Read>,
  notes: readonly (string | false)[],
  start: number,
  limit: number,
): object {
  const { survey, entries } = answer;
  const { items, nextCursor } = pageAt(entries, start, limit);
  const accountIds = new Set(items.map(({ entry }) => entry.account.id));
  const poolNames = new Set(items.map(({ entry }) => poolOf(entry)));
  const allPools = poolsOf(survey.reads);
  const pools = described(allPools, ([read]) => poolNames.has(poolOf(read)));
  const isLong = survey.reads.length > ALWAYS_DESCRIBED;
  const reads =
    answer.isAboveAccounts && isLong
      ? []
      : described(survey.reads, ({ account }) => accountIds.has(account.id));
  return {
    notes: [
      ...notes,
      reads.length < survey.reads.length &&
        `accounts describes ${reads.length} of the ${survey.reads.length} that were read, and totals count them all. get_metrics at level account pages through every one.`,
      pools.length < allPools.length &&
        `totals has ${pools.length} of ${allPools.length} currencies. The others come with their items, on other pages.`,
    ].filter(Boolean),
    gaps: gapsView(survey.gaps),
    totals: pools.map((pool) => {
      const { currency, sandbox } = pool[0].account;
      return { currency, sandbox, accounts: pool.length, ...answer.total(pool, currency) };
    }),
    ...answer.extra,
    items: items
      .sort((left, right) => compare(poolOf(left.entry), poolOf(right.entry)))
      .map(({ rank, entry }) => ({ rank, ...answer.item(entry) })),
    itemCount: entries.length,
    nextCursor,
    accounts: reads.map((read) => ({ ...basisView(read), ...answer.aboutAccount?.(read) })),
  };
}

/** What every analytics tool replies. Without a `limit`, the page shrinks until the reply fits. */
export function answerWith<Entry extends Rankable, Read extends AccountRead>(
  answer: Answer<Entry, Read>,
): object {
  const { args, survey } = answer;
  const notes = [...cautionsOf(survey, args), ...(answer.notes ?? [])];
  const start = startOf(answer.entries, args.cursor);
  if (args.limit) return render(answer, notes, start, args.limit);
  for (let limit = DEFAULT_LIMIT; ;) {
    const reply = render(answer, notes, start, limit);
    const bytes = Buffer.byteLength(JSON.stringify(reply));
    if (bytes <= MAX_DEFAULT_BYTES || limit === 1) return reply;
    limit = Math.max(1, Math.floor((0.95 * limit * MAX_DEFAULT_BYTES) / bytes));
  }
}
