import { failure, invalidField } from './failure.js';
import { moscowToday, type Resource } from './resources.js';

const DEFAULT_LIMIT = 20;
const MAX_LIMIT = 50;

function viewOf<Item>(resource: Resource<Item>, query: URLSearchParams): (item: Item) => object {
  const names = query.get('fields')?.split(',') ?? resource.defaults;
  const unknown = names.find((name) => !Object.hasOwn(resource.fields, name));
  if (unknown !== undefined) throw failure(400, 'unknown_fields', `Unknown field: ${unknown}`);
  const today = moscowToday();
  return (item) =>
    Object.fromEntries(names.map((name) => [name, resource.fields[name]?.(item, today)]));
}

function filtersOf<Item>(
  { filters = {} }: Resource<Item>,
  query: URLSearchParams,
): ((item: Item) => boolean)[] {
  return [...query]
    .filter(([key]) => key.startsWith('_'))
    .map(([key, value]) => {
      const [, name = '', operator] = /^(.*?)(?:__(in|ne))?$/s.exec(key) ?? [];
      const read = Object.hasOwn(filters, name) && filters[name];
      if (!read) throw failure(400, 'unknown_filter', `Unknown filter: ${key}`);
      const values = new Set(operator === 'in' ? value.split(',') : [value]);
      return (item) => values.has(String(read(item))) !== (operator === 'ne');
    });
}

function wholeNumber(query: URLSearchParams, name: string, fallback: number): number {
  const text = query.get(name) ?? String(fallback);
  if (!/^\d{1,9}$/.test(text)) throw invalidField(name, 'bad_value', 'Must be a whole number');
  return Number(text);
}

export const show = <Item>(resource: Resource<Item>, item: Item, query: URLSearchParams): object =>
  viewOf(resource, query)(item);

/** `items` are in the order of their ids. */
export function list<Item>(
  resource: Resource<Item>,
  items: readonly Item[],
  query: URLSearchParams,
  pageRows = MAX_LIMIT,
): object {
  const view = viewOf(resource, query);
  const filters = filtersOf(resource, query);
  const limit = wholeNumber(query, 'limit', DEFAULT_LIMIT);
  if (limit > MAX_LIMIT) throw invalidField('limit', 'max_value', `At most ${MAX_LIMIT}`);
  const offset = wholeNumber(query, 'offset', 0);
  const sorting = query.get('sorting') ?? 'id';
  if (!/^-?id$/.test(sorting))
    throw invalidField('sorting', 'bad_value', 'The sandbox sorts by id');
  const found = items.filter((item) => filters.every((passes) => passes(item)));
  if (sorting === '-id') found.reverse();
  const page = found.slice(offset, offset + Math.min(limit, pageRows));
  return { count: found.length, offset, items: page.map(view) };
}
