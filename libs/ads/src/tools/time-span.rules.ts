import { TZDate } from '@date-fns/tz';
import { z } from 'zod';

const DAY_LENGTH = 'YYYY-MM-DD'.length;
const [DAY, TIME] = [z.iso.date(), z.iso.datetime({ offset: true })];

// One plain string and not a union, which strict clients refuse.
export const dayOrTimeSchema = z
  .string()
  .max(40)
  .refine(
    (text) => (DAY.safeParse(text).success || TIME.safeParse(text).success) && text >= '1970',
    'must be a day such as "2027-01-31", or a time such as "2027-01-31T09:00:00Z", from 1970 on',
  );

/** `fromMs` is included and `toMs` is not. */
export interface Span {
  readonly fromMs: number;
  readonly toMs: number;
}

function spanOfOne(dayOrTime: string, timeZone: string): Span {
  const atMs = Date.parse(dayOrTime);
  if (dayOrTime.length > DAY_LENGTH) return { fromMs: atMs, toMs: atMs + 1 };
  const day = new Date(atMs);
  const midnightMs = (date: number): number =>
    new TZDate(day.getUTCFullYear(), day.getUTCMonth(), date, timeZone).getTime();
  return { fromMs: midnightMs(day.getUTCDate()), toMs: midnightMs(day.getUTCDate() + 1) };
}

/** Both ends are included, and a day is a whole day in the zone. */
export const spanOf = ({ from, to }: { from?: string; to?: string }, timeZone: string): Span => ({
  fromMs: from === undefined ? 0 : spanOfOne(from, timeZone).fromMs,
  toMs: to === undefined ? Number.MAX_SAFE_INTEGER : spanOfOne(to, timeZone).toMs,
});
