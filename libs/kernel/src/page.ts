import { z } from 'zod';

export const MAX_PAGE_ITEMS = 1_000;

export interface Page<Item> {
  readonly items: Item[];
  readonly nextCursor: string | null;
}

export type PageRequest = {
  readonly limit: number;
  readonly cursor?: string;
};

// A query string holds only text. `z.coerce` would also take true, [5] and "0x10".
export const fromDigits = (value: unknown): unknown =>
  typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;

export const pageFields = {
  limit: z
    .preprocess(fromDigits, z.int().min(1).max(MAX_PAGE_ITEMS).default(50))
    .describe('Items per page.'),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, 'must be the nextCursor of an earlier page')
    .optional()
    .describe('The nextCursor of the page before.'),
};

export const pageRequestSchema = z.object(pageFields);

export const pageSchema = <Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> =>
  z.object({ items: z.array(item), nextCursor: z.string().nullable() });

/** Pages a list that is already in memory, in a stable order. */
export function pageOf<Item>(all: readonly Item[], { limit, cursor }: PageRequest): Page<Item> {
  const start = Number(cursor ?? 0);
  const end = start + limit;
  return { items: all.slice(start, end), nextCursor: end < all.length ? String(end) : null };
}
