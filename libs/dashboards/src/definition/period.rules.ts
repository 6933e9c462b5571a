import { z } from 'zod';
import { type AccountDays, dateField, resolveRange } from '#libs/ads';
import { dateOf, dayOf, Refusal, todayIn } from '#libs/kernel';

const MAX_DAYS = 366;
const DEFAULT_DAYS = 30;

export const periodSchema = z
  .strictObject({
    lastDays: z.int().min(1).max(MAX_DAYS).optional(),
    from: dateField,
    to: dateField,
  })
  .refine(
    ({ lastDays, from, to }) => (lastDays ? !from && !to : from && to),
    'must have either lastDays, or both from and to',
  )
  .refine(
    ({ from, to }) => !from || !to || !(dayOf(to) - dayOf(from) >= MAX_DAYS),
    `may have at most ${MAX_DAYS} days`,
  )
  .describe('Rolling up to yesterday (lastDays), or fixed (from and to).');

export type Period = z.infer<typeof periodSchema>;

export const DEFAULT_PERIOD: Period = { lastDays: DEFAULT_DAYS };

/**
 * One range for all accounts, by the calendar that is furthest behind, so that no total holds a day
 * that only some have finished. A fixed period that is not over is shown so far.
 */
export function daysOf(
  { lastDays = DEFAULT_DAYS, from, to }: Period,
  timeZones: readonly string[],
  nowMs: number,
): AccountDays | Refusal {
  const zones = timeZones.length > 0 ? [...new Set(timeZones)] : ['UTC'];
  const today = Math.min(...zones.map((zone) => todayIn(zone, nowMs)));
  const isRunning = from && to && dayOf(from) <= today && dayOf(to) > today;
  const range = { from, to: isRunning ? dateOf(today) : to };
  const days = resolveRange(range, { defaultDays: lastDays, maxDays: MAX_DAYS }, today);
  return days instanceof Refusal
    ? new Refusal(days.status, days.code, `period.${days.message}`)
    : days;
}
