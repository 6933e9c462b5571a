import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

export type Json = string | number | boolean | null | readonly Json[] | JsonObject;
export type JsonObject = { readonly [key: string]: Json | undefined };

export const sha256 = (text: string): string => hash('sha256', text, 'hex');

/** Equal values give equal digests, whatever the order of their keys. */
export const digestOf = (value: Json): string => sha256(stringify(value));

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
