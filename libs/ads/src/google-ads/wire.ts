import { z } from 'zod';
import type { Status } from '../port/campaign.js';

const MAX_INT64 = 2n ** 63n - 1n;

const STATUSES: Readonly<Record<string, Status>> = {
  ENABLED: 'active',
  PAUSED: 'paused',
  REMOVED: 'removed',
};

// Google leaves out whatever is unset, and adds enum values without notice.
export const idField = z.string().regex(/^\d+$/);
export const textField = z.string().default('');
export const flagField = z.boolean().default(false);
export const enumField = z.string().default('UNKNOWN');
export const statusField = enumField.transform((status) => STATUSES[status] ?? 'unknown');
export const int64Field = idField.default('0').transform(BigInt);

export const signedInt64Field = z
  .string()
  .regex(/^-?\d+$/)
  .transform(BigInt);

/** Whether `id` can name anything on Google, and so is safe to put in a query. */
export const isGoogleId = (id: string): boolean => /^\d+$/.test(id) && BigInt(id) <= MAX_INT64;

/** A GAQL condition, or undefined where none of the ids can name anything. */
export function idIn(field: string, ids: readonly string[]): string | undefined {
  const usable = [...new Set(ids)].filter(isGoogleId);
  return usable.length > 0 ? `${field} IN (${usable.join(', ')})` : undefined;
}
