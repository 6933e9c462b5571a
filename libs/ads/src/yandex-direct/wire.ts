import { parse } from 'lossless-json';
import { z } from 'zod';
import { cleanText } from '#libs/kernel';

const MAX_LONG = 2n ** 63n - 1n;

/** Every number comes out as its digits, since ad ids have 19. Undefined where it is not JSON. */
export function parseLosslessly(text: string): unknown {
  try {
    const value = parse(text, null, (digits) => digits);
    return text.includes('\\u') ? cleanText(value) : value;
  } catch {
    return undefined;
  }
}

export const idField = z.string().regex(/^\d+$/);
export const microsField = z
  .string()
  .regex(/^-?\d+$/)
  .transform(BigInt);
export const textField = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

/** Whether `id` can name anything on Yandex. Any other would fail the whole call. */
export const isYandexId = (id: string): boolean =>
  /^[1-9]\d{0,18}$/.test(id) && BigInt(id) <= MAX_LONG;
