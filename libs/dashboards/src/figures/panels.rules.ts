import {
  type AccountDays,
  type AdAccount,
  addUp,
  breakDown,
  bucketsOf,
  changeOf,
  type MetricsRow,
  poolsOf,
  rankInPools,
  ratio,
  rounded,
  shown,
  sumAccount,
  type Sums,
  titleOf,
  VALUE_OF,
  withoutUnmeasuredRevenue,
} from '#libs/ads';
import { dateOf, groupBy } from '#libs/kernel';
import type { Cell, Panel } from '../dashboard.view.js';
import type { OwnData, Query, Widget } from '../definition/widget.js';
import {
  chartOf,
  type Dimension,
  dimensionOf,
  isOverTime,
  numberIn,
} from '../definition/widget.rules.js';

const DEFAULT_ROWS = 10;
const DEFAULT_SLICES = 5;

/** One account's campaigns, day by day. What no widget needs, or could not be read, is absent. */
export interface AccountFigures {
  readonly account: AdAccount;
  readonly readAtMs: number;
  readonly rows: readonly MetricsRow[];
  readonly previousRows?: readonly MetricsRow[];
  readonly campaigns?: ReadonlyMap<string, { readonly name: string }>;
}

type Pool = readonly [AccountFigures, ...AccountFigures[]];

interface Line {
  readonly label: string | null;
  readonly sums: Sums;
}

const sumsOf = (lines: readonly Line[]): Sums => addUp(lines.map(({ sums }) => sums));

const askedRows = (rows: readonly MetricsRow[], { campaignIds }: Query): readonly MetricsRow[] =>
  campaignIds
    ? withoutUnmeasuredRevenue(rows.filter(({ campaignId }) => campaignIds.includes(campaignId)))
    : rows;

function overTime(pool: Pool, query: Query, days: AccountDays, by: 'day' | 'week'): Line[] {
  const parts = pool.flatMap(({ rows }) => breakDown(askedRows(rows, query), 'account'));
  return bucketsOf(days, by).map((bucket) => ({
    label: dateOf(bucket.first),
    sums: addUp(parts.map((part) => part.sumsIn(bucket))),
  }));
}

/** Rows of one name get what tells their accounts apart: the platform, the account's name, or both. */
function toldApart<Part extends Line & { readonly account: AdAccount }>(
  parts: readonly Part[],
): Part[] {
  const byLabel = groupBy(parts, ({ label }) => label ?? '');
  const marksOf = ({ account }: Part): string[] => [account.name, titleOf(account.platform)];
  return parts.map((part) => {
    const namesakes = (part.label && byLabel.get(part.label)) || [];
    const marks = marksOf(part).filter((mark, at) =>
      namesakes.some((other) => marksOf(other)[at] !== mark),
    );
    return marks.length > 0 ? { ...part, label: `${part.label} (${marks.join(', ')})` } : part;
  });
}

function ranked(pool: Pool, query: Query, by: Dimension): Line[] {
  const parts = pool.flatMap(({ account, rows, campaigns }) =>
    breakDown(askedRows(rows, query), by === 'campaign' ? by : 'account').map(
      ({ key, ids: { campaignId }, sums }) => ({
        account,
        key,
        sums,
        label: campaignId ? (campaigns?.get(campaignId)?.name ?? null) : account.name,
      }),
    ),
  );
  const lines =
    by === 'platform'
      ? [...groupBy(parts, ({ account }) => account.platform)].map(([key, alike]) => ({
          ...alike[0],
          label: titleOf(key),
          sums: sumsOf(alike),
        }))
      : toldApart(parts);
  const [metric = 'spend'] = query.metrics;
  return rankInPools(lines, ({ sums }) => VALUE_OF[metric](sums)).map(({ entry }) => entry);
}

/** Against part of the accounts a change would mislead, so then there is none. */
function sumsBefore(pool: Pool, query: Query): Sums | undefined {
  const known = pool.flatMap(({ previousRows }) => (previousRows ? [previousRows] : []));
  if (known.length < pool.length) return undefined;
  return addUp(known.map((rows) => sumAccount(askedRows(rows, query))));
}

function panelOf(widget: Widget, query: Query, pool: Pool, days: AccountDays): Panel {
  const { currency, sandbox } = pool[0].account;
  const by = dimensionOf(widget);
  const cellsOf = (sums: Sums): Cell[] =>
    query.metrics.map((metric) => shown(VALUE_OF[metric](sums), currency));
  const lines = isOverTime(by) ? overTime(pool, query, days, by) : ranked(pool, query, by);
  const top = query.top ?? (chartOf(widget) === 'pie' ? DEFAULT_SLICES : DEFAULT_ROWS);
  const rest = isOverTime(by) ? [] : lines.slice(top);
  const kept =
    rest.length > 0 ? [...lines.slice(0, top), { label: null, sums: sumsOf(rest) }] : lines;
  const total = sumsOf(lines);
  const before = widget.type === 'metric' ? sumsBefore(pool, query) : undefined;
  const [metric = 'spend'] = query.metrics;
  return {
    unit: currency,
    sandbox,
    columns: [by, ...query.metrics],
    rows: kept.map(({ label, sums }) => [label, ...cellsOf(sums)]),
    restCount: rest.length || undefined,
    totals: cellsOf(total),
    ...(before && { previous: cellsOf(before)[0], change: changeOf(total, before, metric) }),
  };
}

/** Named campaigns have no figure in other currencies, and a mistyped id must not read as zero. */
const holdsAsked = (pool: Pool, query: Query): boolean =>
  !query.campaignIds || pool.some(({ rows }) => askedRows(rows, query).length > 0);

export const queriedPanels = (
  widget: Widget,
  query: Query,
  figures: readonly AccountFigures[],
  days: AccountDays,
): Panel[] =>
  poolsOf(figures)
    .filter((pool) => holdsAsked(pool, query))
    .map((pool) => panelOf(widget, query, pool, days));

/** A table without a unit is shown as written, since its digits may be ids or years. */
export function ownPanel({ type }: Widget, data: OwnData): Panel {
  const { value, previous, columns = [], rows = [], unit } = data;
  const cellOf = (cell: string, column: number): Cell => {
    const number = column > 0 && (type === 'chart' || unit) ? numberIn(cell) : undefined;
    return number === undefined ? cell : number;
  };
  const panel = {
    unit: unit ?? null,
    sandbox: false,
    columns,
    rows: rows.map((row) => row.map(cellOf)),
  };
  if (value === undefined) return panel;
  const change = previous === undefined ? null : ratio(value - previous, Math.abs(previous));
  const shownChange = Number.isFinite(rounded(change)) ? rounded(change) : null;
  return { ...panel, totals: [value], previous, change: shownChange };
}
