import { z } from 'zod';
import type { AdAccount } from '../port/account.js';
import { PLATFORM_IDS } from '../registry.js';

export const accountViewSchema = z
  .object({
    id: z.string(),
    platform: z.enum(PLATFORM_IDS),
    name: z.string(),
    currency: z.string(),
    timeZone: z.string(),
    sandbox: z.boolean(),
  })
  .meta({ id: 'AdAccount' });

export const accountView = (account: AdAccount): z.infer<typeof accountViewSchema> =>
  accountViewSchema.parse(account);
