import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

export type Json = string | number | boolean | null | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json | undefined };

export const sha256 = (text: string): string => hash('sha256', text, 'hex');

/** Equal values give equal digests, whatever the order of their keys. */
export const digestOf = (value: Json): string => sha256(stringify(value));

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

// `JSON.parse` takes any depth, but whatever then walks the value, `JSON.stringify` too, recurses.
export const MAX_REPLY_NESTING = 200;

/** For what an outside system answered. */
export const isNestedTooDeep = (value: unknown, levels = MAX_REPLY_NESTING): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((item) => isNestedTooDeep(item, levels - 1)));

/** For an outside system's text. Yields nothing if it is not JSON, or is nested too deep. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return isNestedTooDeep(value) ? undefined : value;
  } catch {
    return undefined;
  }
}
