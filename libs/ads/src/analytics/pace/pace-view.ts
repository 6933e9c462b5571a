import { z } from 'zod';
import { money, moneySchema, roundedMoney } from '#libs/kernel';
import { addPaces, type Pace, PACE_VERDICTS, paceVerdictOf } from './pace.rules.js';

export const paceSchema = z
  .object({
    verdict: z.enum(PACE_VERDICTS).describe('unknown: an account could not be read.'),
    spent: moneySchema.optional(),
    target: moneySchema.optional(),
    expectedByToday: moneySchema.optional(),
    projected: moneySchema.optional(),
    spentWithoutTarget: moneySchema.optional(),
  })
  .meta({ id: 'Pace' });

export type PaceView = z.infer<typeof paceSchema>;

/** Takes the accounts that were read. With any missing, their figures get no verdict. */
export function paceView(paces: readonly Pace[], currency: string, isWhole: boolean): PaceView {
  if (paces.length === 0) return { verdict: 'unknown' };
  const pace = addPaces(paces);
  const { target, untargetedMicros } = pace;
  return {
    verdict: isWhole ? paceVerdictOf(pace) : 'unknown',
    spent: money(pace.spentMicros, currency),
    target: target && money(target.micros, currency),
    expectedByToday: target && roundedMoney(target.expectedMicros, currency),
    projected: roundedMoney(pace.projectedMicros, currency),
    spentWithoutTarget:
      untargetedMicros === undefined ? undefined : money(untargetedMicros, currency),
  };
}
