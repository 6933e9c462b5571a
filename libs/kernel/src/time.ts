export const SECOND_MS = 1_000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const toTimestamp = (atMs: number): string => new Date(atMs).toISOString();

// A day is a number, counted from 1970-01-01. A date is that day as `YYYY-MM-DD`.
export const dayOf = (date: string): number => Date.parse(date) / DAY_MS;
export const dateOf = (day: number): string => toTimestamp(day * DAY_MS).slice(0, 10);
export const utcDayAt = (atMs: number): number => Math.floor(atMs / DAY_MS);

const calendars = new Map<string, Intl.DateTimeFormat>();

export function todayIn(timeZone: string, nowMs: number): number {
  const calendar = calendars.get(timeZone) ?? new Intl.DateTimeFormat('en-US', { timeZone });
  calendars.set(timeZone, calendar);
  const parts = calendar.formatToParts(nowMs);
  const part = (name: string): number => Number(parts.find(({ type }) => type === name)?.value);
  return Date.UTC(part('year'), part('month') - 1, part('day')) / DAY_MS;
}

/** Rules are handed the time. Everything else asks the clock, so that a test can move it. */
export class Clock {
  nowMs(): number {
    return Date.now();
  }
}
