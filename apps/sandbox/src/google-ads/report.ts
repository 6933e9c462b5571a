import { dateOf, dayOf, HISTORY_DAYS, type Today, todayIn, trafficOn } from '../traffic.js';
import { Failure, invalid } from './failure.js';
import { type Query, queryError } from './gaql.js';
import type { Row } from './tables.js';
import { camelCase, type Customer, resourceName } from './world.js';

const OLDEST_DAYS = 37 * 30.5;
const CLICKS_PER_SIGN_UP = 12;
const DATE = 'segments.date';
const ACTION = 'segments.conversion_action';

interface Totals {
  impressions: number;
  clicks: number;
  spendCents: number;
  /** Of the primary conversion action, which alone has a value. */
  purchases: number;
  revenueCents: number;
  signUps: number;
}

const DELIVERY: Record<string, (totals: Totals) => string> = {
  'metrics.impressions': ({ impressions }) => String(impressions),
  'metrics.clicks': ({ clicks }) => String(clicks),
  'metrics.cost_micros': ({ spendCents }) => String(spendCents * 10_000),
};

const METRICS: Record<string, (totals: Totals) => string | number> = {
  ...DELIVERY,
  'metrics.conversions': ({ purchases }) => purchases,
  'metrics.conversions_value': ({ revenueCents }) => revenueCents / 100,
  'metrics.all_conversions': ({ purchases, signUps }) => purchases + signUps,
  'metrics.all_conversions_value': ({ revenueCents }) => revenueCents / 100,
};

export const isReportField = (field: string): boolean =>
  field === DATE || field === ACTION || Object.hasOwn(METRICS, field);

export interface Page {
  readonly results: readonly object[];
  /** Where the next page starts, if there may be one. */
  readonly next?: number;
}

interface ReportRequest {
  readonly customer: Customer;
  readonly query: Query;
  readonly rows: readonly Row[];
  readonly render: (row: Row) => object;
  readonly start: number;
  readonly pageRows: number;
}

function checkReport(
  customer: Customer,
  { resource, fields, conditions, orderings, limit }: Query,
): void {
  if (customer.clients.length > 0) {
    throw queryError('REQUESTED_METRICS_FOR_MANAGER', 'A manager account has no metrics.');
  }
  if (fields.includes(ACTION) && fields.some((field) => field in DELIVERY)) {
    throw queryError(
      'PROHIBITED_SEGMENT_WITH_METRIC_IN_SELECT_OR_WHERE_CLAUSE',
      `Impressions, clicks and cost cannot be selected with ${ACTION}.`,
    );
  }
  const hasOtherFilter = conditions.some(({ field }) => field !== DATE && isReportField(field));
  const isByDay = fields.includes(DATE) || resource.endsWith('search_term_view');
  if (!isByDay || hasOtherFilter || orderings.length > 0 || limit) {
    throw new Failure(
      400,
      'The sandbox gives metrics by day only: unsorted, unfiltered and whole.',
    );
  }
}

/** The days asked for that can have figures. */
function datesOf({ conditions }: Query, today: Today): { day: number; date: string }[] {
  const range = conditions.find(({ field, operator }) => field === DATE && operator === 'BETWEEN');
  if (!range) throw queryError('EXPECTED_FILTERS_ON_DATE_RANGE', 'Expects a finite date range.');
  const [from = Number.NaN, to = Number.NaN] = range.values.map(dayOf);
  if (!Number.isInteger(from + to)) throw queryError('INVALID_DATE_FORMAT', 'Expects YYYY-MM-DD.');
  if (today.day - from > OLDEST_DAYS) {
    throw invalid(
      'dateRangeError',
      'REQUESTED_DATE_GRANULARITY_NOT_SUPPORTED',
      'Daily data goes back 37 months.',
    );
  }
  const first = Math.max(from, today.day - HISTORY_DAYS);
  const length = Math.min(to, today.day) - first + 1;
  return Array.from({ length }, (_, at) => ({ day: first + at, date: dateOf(first + at) }));
}

const noTotals = (): Totals => ({
  impressions: 0,
  clicks: 0,
  spendCents: 0,
  purchases: 0,
  revenueCents: 0,
  signUps: 0,
});

function addDay(
  totals: Totals,
  { traffic }: Row,
  day: number,
  today: Today,
  isTracked: boolean,
): void {
  if (!traffic || today.day - day < (traffic.idleDays ?? 0)) return;
  if (day >= (traffic.blockedFrom ?? Infinity)) return;
  for (const profile of traffic.profiles) {
    const part = trafficOn(profile, day, today);
    if (!part) continue;
    totals.impressions += part.impressions;
    totals.clicks += part.clicks;
    totals.spendCents += part.spendCents;
    if (!isTracked) continue;
    totals.purchases += part.conversions;
    totals.revenueCents += part.revenueCents;
    totals.signUps += Math.floor(part.clicks / CLICKS_PER_SIGN_UP);
  }
}

/** One page of the grid of rows, days and conversion actions. Only that page is computed. */
export function reportPage({
  customer,
  query,
  rows,
  render,
  start,
  pageRows,
}: ReportRequest): Page {
  checkReport(customer, query);
  const today = todayIn(customer.timeZone);
  const days = datesOf(query, today);
  // Without the date, one row sums up the whole range.
  const dates: { days: number[]; date?: string }[] = query.fields.includes(DATE)
    ? days.map(({ day, date }) => ({ days: [day], date }))
    : [{ days: days.map(({ day }) => day) }];
  const actions = query.fields.includes(ACTION) ? customer.conversionActions : [undefined];
  const isTracked = customer.conversionActions.length > 0;
  const selected = Object.entries(METRICS)
    .filter(([field]) => query.fields.includes(field))
    .map(([field, read]) => [camelCase(field.slice('metrics.'.length)), read] as const);
  const cellsPerRow = dates.length * actions.length;
  const results: object[] = [];
  let rendered: { row: Row; result: object } | undefined;

  for (let cell = start; cell < rows.length * cellsPerRow; cell++) {
    const row = rows[Math.floor(cell / cellsPerRow)];
    const when = dates[Math.floor(cell / actions.length) % dates.length];
    const action = actions[cell % actions.length];
    if (!row || !when) break;
    let totals = noTotals();
    for (const day of when.days) addDay(totals, row, day, today, isTracked);
    if (action?.isPrimary) totals.signUps = 0;
    else if (action) totals = { ...noTotals(), signUps: totals.signUps };
    const metrics: Record<string, string | number> = {};
    let isIdle = true;
    for (const [name, read] of selected) {
      const value = read(totals);
      const isZero = value === 0 || value === '0';
      isIdle &&= isZero;
      // Google leaves out some zeros and not others.
      if (!isZero || (when.days[0] ?? 0) % 2 === 0) metrics[name] = value;
    }
    if (isIdle) continue;
    if (results.length === pageRows) return { results, next: cell };
    if (rendered?.row !== row) rendered = { row, result: render(row) };
    const conversionAction = action && resourceName(customer, 'conversionActions', action.id);
    results.push({ ...rendered.result, metrics, segments: { date: when.date, conversionAction } });
  }
  return { results };
}
