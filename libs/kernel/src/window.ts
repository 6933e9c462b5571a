import { Map } from 'immutable';

interface Entry<Value> {
  readonly value: Value;
  readonly atMs: number;
}

/**
 * A map that forgets each entry after a span of time. Entries live in two generations, and the
 * older is dropped whole once per span, so forgetting costs nothing and replay gives equal state.
 */
export interface Window<Value> {
  readonly spanMs: number;
  readonly rotatedAtMs: number;
  readonly newer: Map<string, Entry<Value>>;
  readonly older: Map<string, Entry<Value>>;
}

export const emptyWindow = <Value>(spanMs: number): Window<Value> => ({
  spanMs,
  rotatedAtMs: 0,
  newer: Map(),
  older: Map(),
});

export function remember<Value>(
  window: Window<Value>,
  key: string,
  value: Value,
  atMs: number,
): Window<Value> {
  const current: Window<Value> =
    atMs - window.rotatedAtMs < window.spanMs
      ? window
      : { ...window, rotatedAtMs: atMs, newer: Map(), older: window.newer };
  return {
    ...current,
    newer: current.newer.set(key, { value, atMs }),
    older: current.older.delete(key),
  };
}

export const forget = <Value>(window: Window<Value>, key: string): Window<Value> => ({
  ...window,
  newer: window.newer.delete(key),
  older: window.older.delete(key),
});

export function recall<Value>(
  window: Window<Value>,
  key: string,
  nowMs: number,
): Value | undefined {
  const entry = window.newer.get(key) ?? window.older.get(key);
  return entry && nowMs - entry.atMs < window.spanMs ? entry.value : undefined;
}

export function* recallAll<Value>(
  window: Window<Value>,
  nowMs: number,
): Iterable<[key: string, value: Value]> {
  for (const generation of [window.older, window.newer]) {
    for (const [key, { value, atMs }] of generation) {
      if (nowMs - atMs < window.spanMs) yield [key, value];
    }
  }
}

/** Capping this caps the whole window, at twice the cap. */
export const addedThisSpan = <Value>(window: Window<Value>, nowMs: number): number =>
  nowMs - window.rotatedAtMs < window.spanMs ? window.newer.size : 0;
