import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Value } from './columns.js';
import { invalid } from './failure.js';
import { type Condition, parseQuery, type Query, queryError } from './gaql.js';
import { parseBody } from './parse-body.js';
import { isReportField, type Page, reportPage } from './report.js';
import { type Row, TABLES } from './tables.js';
import { camelCase, type Customer } from './world.js';

const PAGE_ROWS = 10_000;
const MAX_INT64 = 2n ** 63n - 1n;

const requestSchema = z.strictObject({
  query: z.string().default(''),
  pageToken: z.string().optional(),
  pageSize: z.number().optional(),
  validateOnly: z.boolean().optional(),
});

function compare(left: Value, right: Value): number {
  if (typeof left === 'bigint' && typeof right === 'bigint') return Number(left - right);
  return JSON.stringify(left ?? '').localeCompare(JSON.stringify(right ?? ''), 'en');
}

/** Reads a literal as the type of the field that it is compared with. */
function literalLike(value: Value, literal: string): Value {
  if (typeof value === 'boolean') return literal.toUpperCase() === 'TRUE';
  if (typeof value !== 'bigint') return literal;
  if (/^\d+$/.test(literal) && BigInt(literal) <= MAX_INT64) return BigInt(literal);
  throw queryError('BAD_NUMBER', `Invalid number '${literal}'.`);
}

function holds(row: Row, { field, operator, values }: Condition): boolean {
  const value = row.read(field);
  const orders = values.map((literal) => compare(value, literalLike(value, literal)));
  const [order = 0, orderToHigh = 0] = orders;
  const equal = orders.includes(0);
  return {
    '=': equal,
    IN: equal,
    '!=': !equal,
    'NOT IN': !equal,
    '<': order < 0,
    '<=': order <= 0,
    '>': order > 0,
    '>=': order >= 0,
    BETWEEN: order >= 0 && orderToHigh <= 0,
  }[operator];
}

function selectRows(customer: Customer, query: Query): Row[] {
  const { fields, resource, orderings, limit } = query;
  const table = TABLES.get(resource);
  if (!table) {
    throw queryError('BAD_RESOURCE_TYPE_IN_FROM_CLAUSE', `Unknown resource '${resource}'.`);
  }
  const isOwn = (field: string): boolean => !table.hasMetrics || !isReportField(field);
  const conditions = query.conditions.filter(({ field }) => isOwn(field));
  const referenced = [...conditions, ...orderings].map(({ field }) => field);
  const unknown = [...fields.filter(isOwn), ...referenced].find(
    (field) => !table.fields.has(field),
  );
  if (unknown) throw queryError('UNRECOGNIZED_FIELD', `Unrecognized field: '${unknown}'.`);
  // Google asks this of some fields only, without saying which. The strict reading is the safe one.
  const unselected = referenced.find((field) => !fields.includes(field));
  if (unselected) {
    throw queryError(
      'EXPECTED_REFERENCED_FIELD_IN_SELECT_CLAUSE',
      `The field '${unselected}' must be present in the SELECT clause.`,
    );
  }
  const byOrderings = (left: Row, right: Row): number =>
    orderings
      .map(
        ({ field, descending }) =>
          compare(left.read(field), right.read(field)) * (descending ? -1 : 1),
      )
      .find((order) => order !== 0) ?? 0;
  return table
    .rows(customer)
    .filter((row) => conditions.every((condition) => holds(row, condition)))
    .sort(byOrderings)
    .slice(0, limit);
}

function toResult(row: Row, { fields, resource }: Query): object {
  const resources = [resource, ...fields.map((field) => field.replace(/\..*/, ''))];
  const result: Record<string, unknown> = {};
  for (const field of new Set([...resources.map((name) => `${name}.resource_name`), ...fields])) {
    const value = row.read(field);
    if (value === undefined) continue;
    const path = camelCase(field).split('.');
    const leaf = path.pop() ?? '';
    const parent = path.reduce((node, key) => (node[key] ??= {}) as typeof result, result);
    parent[leaf] = typeof value === 'bigint' ? String(value) : value;
  }
  return result;
}

export function search(customer: Customer, body: unknown, pageRows = PAGE_ROWS): object {
  const { query: text, pageToken, pageSize, validateOnly } = parseBody(requestSchema, body);
  if (pageSize) {
    throw invalid('requestError', 'PAGE_SIZE_NOT_SUPPORTED', 'The page size cannot be set.');
  }
  const query = parseQuery(text);
  const rows = selectRows(customer, query);
  if (validateOnly) return {};

  const tokenAt = (offset: number): string =>
    `${offset}.${hash('sha256', `${customer.id} ${offset} ${text}`, 'base64url')}`;
  const start = pageToken ? Number.parseInt(pageToken, 10) : 0;
  if (pageToken && pageToken !== tokenAt(start)) {
    throw invalid('requestError', 'INVALID_PAGE_TOKEN', 'The page token is invalid.');
  }
  const render = (row: Row): object => toResult(row, query);
  const end = start + pageRows;
  const { results, next }: Page = query.fields.some(isReportField)
    ? reportPage({ customer, query, rows, render, start, pageRows })
    : { results: rows.slice(start, end).map(render), next: end < rows.length ? end : undefined };
  return {
    results: results.length > 0 ? results : undefined,
    nextPageToken: next === undefined ? undefined : tokenAt(next),
    fieldMask: query.fields.map(camelCase).join(','),
    queryResourceConsumption: String(100 + rows.length),
  };
}
