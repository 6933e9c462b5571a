import { Map } from 'immutable';

// State never holds a NUL from outside, so no user's data can pose as one of these tags.
const BIGINT_TAG = '\0bigint';
const MAP_TAG = '\0map';

function tag(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (typeof original === 'bigint') return [BIGINT_TAG, String(original)];
  return Map.isMap(original) ? [MAP_TAG, [...original]] : value;
}

function untag(_key: string, value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  if (value[0] === BIGINT_TAG) return BigInt(value[1] as string);
  return value[0] === MAP_TAG ? Map(value[1] as [string, unknown][]) : value;
}

export const stateToText = (state: unknown): string => JSON.stringify(state, tag);

export const stateFromText = <State>(text: string): State => JSON.parse(text, untag) as State;
