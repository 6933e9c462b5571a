import { dateOf, invalidInput, type Refusal, toTimestamp, utcDayAt } from '#libs/kernel';

const DEFAULT_DAYS = 30;
export const MAX_DAYS = 366;

/** UTC days since 1970. Both ends count. */
export interface Days {
  readonly first: number;
  readonly last: number;
}

export function daysBetween(
  { from, to, days }: { readonly from?: string; readonly to?: string; readonly days?: number },
  nowMs: number,
): Days | Refusal {
  if (from && days) return invalidInput('days: give either it or from');
  const last = utcDayAt(to ? Date.parse(to) : nowMs);
  const first = from ? utcDayAt(Date.parse(from)) : last - (days ?? DEFAULT_DAYS) + 1;
  if (first > last) return invalidInput(`from: must not be after ${dateOf(last)}`);
  if (last - first >= MAX_DAYS) return invalidInput(`from: at most ${MAX_DAYS} days at a time`);
  return { first, last };
}

/** Takes `YYYY-MM`. The current month ends today, and a later one has no days. */
export function daysOfMonth(month: string, nowMs: number): Days | undefined {
  const start = new Date(`${month}-01`);
  const first = utcDayAt(start.getTime());
  const last = Math.min(utcDayAt(start.setUTCMonth(start.getUTCMonth() + 1)) - 1, utcDayAt(nowMs));
  return first <= last ? { first, last } : undefined;
}

/** Each month from that of `nowMs` back to that of `sinceMs`, as `YYYY-MM`. */
export function monthsSince(sinceMs: number, nowMs: number): string[] {
  const monthOf = (atMs: number): string => toTimestamp(atMs).slice(0, 7);
  const months: string[] = [];
  for (let atMs = nowMs; monthOf(atMs) >= monthOf(Math.min(sinceMs, nowMs));) {
    months.push(monthOf(atMs));
    atMs = Date.parse(`${monthOf(atMs)}-01`) - 1;
  }
  return months;
}
