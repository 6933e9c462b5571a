export const SECOND_MS = 1_000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const toTimestamp = (atMs: number): string => new Date(atMs).toISOString();

/** Rules are handed the time. Everything else asks the clock, so that a test can move it. */
export class Clock {
  nowMs(): number {
    return Date.now();
  }
}
