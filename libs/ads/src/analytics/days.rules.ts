import { dateOf, dayOf, Refusal } from '#libs/kernel';

// The shortest history among the platforms that keep years of it.
const MAX_AGE_DAYS = 3 * 365;
const WEEK_DAYS = 7;

/** Calendar days, counted from 1970-01-01. Both ends are included. */
export interface Days {
  readonly first: number;
  readonly last: number;
}

export interface RangeArgs {
  readonly from?: string;
  readonly to?: string;
}

export interface RangeLimits {
  readonly defaultDays: number;
  readonly maxDays: number;
  /** Whether a range with no `to` ends today, and not yesterday. */
  readonly endsToday?: boolean;
}

/** An account's range, and the day that it is there now. */
export interface AccountDays extends Days {
  readonly today: number;
}

export const lengthOf = ({ first, last }: Days): number => last - first + 1;
export const datesOf = ({ first, last }: Days): Required<RangeArgs> => ({
  from: dateOf(first),
  to: dateOf(last),
});

/** Monday is 0. */
export const WEEKDAYS = [0, 1, 2, 3, 4, 5, 6];
export const weekdayOf = (day: number): number => (day + 3) % WEEK_DAYS;

export const daysBefore = ({ first }: Days, count: number): Days => ({
  first: first - count,
  last: first - 1,
});

const badRange = (message: string): Refusal => new Refusal(400, 'invalid_range', message);

/**
 * The days that the arguments mean for one account. `latestToday` is the latest date among the
 * accounts asked: a range that ends then is cut short where that day has not begun.
 */
export function resolveRange(
  { from, to }: RangeArgs,
  { defaultDays, maxDays, endsToday }: RangeLimits,
  today: number,
  latestToday = today,
): AccountDays | Refusal {
  const future = (field: string, date: string, now: number): Refusal =>
    badRange(
      `${field}: ${date} is in the future. In the account's time zone it is ${dateOf(now)}.`,
    );
  if (from && to && from > to) return badRange(`from: ${from} is after to, ${to}. Swap them.`);
  if (from && dayOf(from) > today) return future('from', from, today);
  if (to && dayOf(to) > latestToday) return future('to', to, latestToday);

  const usualLast = endsToday || (from && dayOf(from) === today) ? today : today - 1;
  const last = to ? Math.min(dayOf(to), today) : usualLast;
  const days = { first: from ? dayOf(from) : last - defaultDays + 1, last, today };
  if (days.first < today - MAX_AGE_DAYS) {
    const earliest = dateOf(today - MAX_AGE_DAYS);
    return badRange(`${from ? 'from' : 'to'}: the range may begin no earlier than ${earliest}.`);
  }
  if (lengthOf(days) <= maxDays) return days;
  return badRange(
    `from: the range to ${dateOf(last)} has ${lengthOf(days)} days, and this tool takes at most ` +
      `${maxDays}. Begin on ${dateOf(last - maxDays + 1)} or later, or ask in parts.`,
  );
}

/** `isPartial`: it holds today, or is a week that the range cuts short. */
export type Bucket = Days & { readonly isPartial: boolean };

/** Splits a range into days, into weeks from Monday to Sunday, or not at all. */
export function bucketsOf(days: AccountDays, by: 'day' | 'week' | 'total'): Bucket[] {
  const buckets: Bucket[] = [];
  for (let first = days.first; first <= days.last;) {
    const ends = { day: first, week: first + WEEK_DAYS - 1 - weekdayOf(first), total: days.last };
    const last = Math.min(ends[by], days.last);
    const isCut = by === 'week' && lengthOf({ first, last }) < WEEK_DAYS;
    buckets.push({ first, last, isPartial: isCut || last === days.today });
    first = last + 1;
  }
  return buckets;
}
