import { setTimeout } from 'node:timers/promises';

/** Doubles with each try, within the range. */
export const backOffMs = (range: { first: number; most: number }, earlierTries: number): number =>
  Math.min(range.first * 2 ** earlierTries, range.most);

/** Ends early, and without an error, if the signal fires. */
export const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  setTimeout(ms, undefined, { signal }).catch(() => undefined);
