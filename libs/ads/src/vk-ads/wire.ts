import { z } from 'zod';
import { dateOf, DAY_MS, HOUR_MS, toDecimal, utcDayAt } from '#libs/kernel';
import { readDigits } from '../transport/digits.js';

export const TIME_ZONE = 'Europe/Moscow';
// Moscow has no summer time.
const MOSCOW_OFFSET_MS = 3 * HOUR_MS;
const MAX_ID = 2 ** 32 - 1;
const DECIMAL = /^-?\d{1,15}(\.\d+)?$/;

/** `blocked` is the owner's pause, not a ban. `deleted` can be undone. */
export const VK_STATUSES = { active: 'active', paused: 'blocked', archived: 'deleted' } as const;
export const ANY_STATUS = Object.values(VK_STATUSES).join(',');

export const moscowDate = (atMs: number): string => dateOf(utcDayAt(atMs + MOSCOW_OFFSET_MS));

/** Rate limits run over calendar seconds, hours and days. */
export const msUntilNext = (windowMs: number, nowMs: number): number =>
  windowMs - (((nowMs + MOSCOW_OFFSET_MS) % DAY_MS) % windowMs);

/** Anything else names no object, and must stay out of paths and filters. */
export const isId = (text: string): boolean => /^[1-9]\d*$/.test(text) && Number(text) <= MAX_ID;

/** VK writes money in whole units, as a string or a number. Undefined for anything else. */
export function microsOf(value: unknown): bigint | undefined {
  const text = typeof value === 'number' ? value.toFixed(6) : value;
  if (typeof text !== 'string') return undefined;
  if (text === '0') return 0n;
  const point = text.indexOf('.');
  // Nearly every amount in a report has two decimals. It is a whole number throughout, so exact.
  const micros = (readDigits(text, 0, point) * 100 + readDigits(text, point + 1)) * 10_000;
  if (point === text.length - 3 && Number.isSafeInteger(micros)) return BigInt(micros);
  if (!DECIMAL.test(text)) return undefined;
  if (point < 0) return BigInt(`${text}000000`);
  return BigInt(text.slice(0, point) + text.slice(point + 1, point + 7).padEnd(6, '0'));
}

export const toAmount = (micros: bigint | string): string => toDecimal(BigInt(micros), 2);

export const idSchema = z.union([z.int().positive(), z.string().refine(isId)]).transform(String);

export const microsSchema = z.unknown().transform(microsOf).pipe(z.bigint('must be an amount'));

/** A budget or a cap. Null, 0 and -1 all come out as zero, for "not set". */
export const limitSchema = microsSchema
  .nullish()
  .transform((micros) => (micros && micros > 0n ? micros : 0n));
