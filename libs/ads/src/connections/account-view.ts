import { z } from 'zod';
import { clientOfAccount, clientSchema, monthlyTargetOf, type WithAccess } from '#libs/identity';
import { money, moneySchema } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import { PLATFORM_IDS } from '../registry.js';

export const statusSchema = z
  .enum(['connected', 'reconnect_needed'])
  .describe('reconnect_needed: the platform refuses the grant, and a person must connect again.');

export const accountViewSchema = z
  .object({
    id: z.string(),
    platform: z.enum(PLATFORM_IDS),
    name: z.string(),
    currency: z.string(),
    timeZone: z.string(),
    sandbox: z.boolean(),
    status: statusSchema,
    goalIds: z
      .array(z.string())
      .readonly()
      .optional()
      .describe("The chosen conversion goals. Without them, the platform's default."),
    client: clientSchema.optional(),
    monthlyTarget: moneySchema.optional(),
  })
  .meta({ id: 'AdAccount' });

export type AccountView = z.infer<typeof accountViewSchema>;

export const statusOf = (needsReconnect = false): AccountView['status'] =>
  needsReconnect ? 'reconnect_needed' : 'connected';

export const accountView = (account: AdAccount): AccountView => ({
  id: account.id,
  platform: account.platform,
  name: account.name,
  currency: account.currency,
  timeZone: account.timeZone,
  sandbox: account.sandbox,
  status: statusOf(account.needsReconnect),
  ...(account.goalIds?.length ? { goalIds: account.goalIds } : {}),
});

export function accountViewWithClient(tenant: object, account: AdAccount): AccountView {
  const client = clientOfAccount(tenant as WithAccess, account.id);
  const target = monthlyTargetOf(tenant as WithAccess, account.id);
  return {
    ...accountView(account),
    ...(client && { client }),
    ...(target !== undefined && { monthlyTarget: money(target, account.currency) }),
  };
}
