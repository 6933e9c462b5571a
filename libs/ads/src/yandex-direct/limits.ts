import { z } from 'zod';
import { RefusalError } from '#libs/kernel';
import type { YandexApi } from './api.js';
import { refusals } from './errors.js';
import { microsField } from './wire.js';

const dictionarySchema = z.object({
  Currencies: z.array(
    z.object({
      Currency: z.string(),
      Properties: z.array(z.object({ Name: z.string(), Value: z.string().nullable() })),
    }),
  ),
});

const limitsSchema = z.object({
  MinimumBid: microsField,
  MaximumBid: microsField,
  BidIncrement: microsField.refine((micros) => micros > 0n),
  MinimumWeeklySpendLimit: microsField,
  MaxAutobudget: microsField,
  MinDailyBudgetForPeriod: microsField.optional(),
  MinimumAverageCPA: microsField.optional(),
  MaximumPayForConversionCPA: microsField.optional(),
});

/** What Yandex allows in one currency, in micros. */
export type Limits = z.infer<typeof limitsSchema>;

export async function readLimits(api: YandexApi, currency: string): Promise<Limits> {
  const { Currencies } = await api.read(
    { service: 'dictionaries', method: 'get', params: { DictionaryNames: ['Currencies'] } },
    dictionarySchema,
  );
  const properties = Currencies.find(({ Currency }) => Currency === currency)?.Properties ?? [];
  const { data: limits } = limitsSchema.safeParse(
    Object.fromEntries(properties.map(({ Name, Value }) => [Name, Value])),
  );
  if (!limits) throw new RefusalError(refusals.unreadable(`no limits for ${currency}`));
  return limits;
}
