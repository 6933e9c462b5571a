import { useSearchParams } from 'wouter';
import type { paths } from '../api/schema';

type Query = NonNullable<paths['/v1/activity']['get']['parameters']['query']>;

const NAMES = ['search', 'kind', 'status', 'clientId', 'keyId', 'tool', 'from', 'to'] as const;

/** An empty one is off. `from` and `to` are days, and both are included. */
export type Filters = Record<(typeof NAMES)[number], string>;
export type SetFilters = (changes: Partial<Filters>) => void;

export const NO_FILTERS = Object.fromEntries(NAMES.map((name) => [name, ''])) as Filters;

const setOnly = (filters: Filters): Record<string, string> =>
  Object.fromEntries(Object.entries(filters).filter(([, value]) => value));

// wouter decodes its copy of the address once too often, which would change a typed "%41".
function current(): Filters {
  const params = new URLSearchParams(location.search);
  return Object.fromEntries(NAMES.map((name) => [name, params.get(name) ?? ''])) as Filters;
}

/** They live in the address, so that a view can be shared and survives going back. */
export function useFilters(): [Filters, SetFilters] {
  const [, setParams] = useSearchParams();
  return [
    current(),
    (changes) => setParams(setOnly({ ...current(), ...changes }), { replace: true }),
  ];
}

/** In the reader's time zone. What is not a day goes as it is, for the server to refuse by name. */
function midnight(day: string, daysLater: number): string {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return Number.isNaN(date.getTime()) ? day : date.toISOString();
}

export const queryOf = ({ from, to, ...rest }: Filters): Query =>
  setOnly({ ...rest, from: from && midnight(from, 0), to: to && midnight(to, 1) });
