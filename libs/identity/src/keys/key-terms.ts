import { z } from 'zod';
import { idSchema } from '#libs/http';
import { positiveAmountSchema, toMicros } from '#libs/kernel';
import type { KeyTerms } from '../access/access.events.js';
import { clientIdsSchema } from '../clients/client.schema.js';

const END_OF_RFC_3339_MS = Date.UTC(10_000, 0);

const scopeList = z.array(idSchema).min(1, 'must not be empty; leave it out for all').max(1_000);

export const newKeySchema = z.strictObject({
  name: z.string().trim().min(1).max(100),
  access: z.enum(['read', 'write']).default('read'),
  platforms: scopeList.nullish(),
  accountIds: scopeList.nullish(),
  clientIds: clientIdsSchema,
  upstreamIds: z.array(idSchema).max(1_000).nullish().describe('An empty list means none.'),
  tools: scopeList.nullish().describe('Tools of upstreams, by the names that agents see.'),
  expiresAt: z.iso
    .datetime({ offset: true })
    .refine((time) => !(Date.parse(time) >= END_OF_RFC_3339_MS), 'must be before the year 10000')
    .nullish(),
  dailyFeeCap: positiveAmountSchema.nullish(),
});

export const keyClientSchema = z
  .object({
    id: z.string().describe('The URL of its metadata document, or an id that it registered for.'),
    name: z.string().nullable().describe('Its own claim, which nobody has checked.'),
    redirectUri: z.string().describe('Where the browser is sent with the code.'),
  })
  .meta({ id: 'KeyClient', description: 'An OAuth client.' });

export function keyTermsOf(body: z.infer<typeof newKeySchema>): Omit<KeyTerms, 'keyId'> {
  const { name, access, platforms, accountIds, upstreamIds, tools, expiresAt, dailyFeeCap } = body;
  return {
    name,
    access,
    scope: {
      ...(platforms && { platforms }),
      ...(accountIds && { accountIds }),
      ...(body.clientIds && { clientIds: body.clientIds }),
      ...(upstreamIds && { upstreamIds }),
      ...(tools && { tools }),
    },
    expiresAtMs: expiresAt ? Date.parse(expiresAt) : null,
    ...(dailyFeeCap && { dailyFeeCapMicros: String(toMicros(dailyFeeCap)) }),
  };
}
