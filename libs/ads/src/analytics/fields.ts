import { z } from 'zod';
import { clientLabelSchema } from '#libs/identity';
import { PLATFORM_IDS } from '../registry.js';
import { accountIdField, platformIdField } from '../tools/fields.js';
import type { RangeLimits } from './days.rules.js';
import { METRICS } from './figures.rules.js';
import { CURSOR } from './paging.rules.js';

export const MAX_ACCOUNTS = 250;
const MAX_CAMPAIGN_IDS = 200;
const MAX_CLIENTS_NAMED = 100;

export const dateField = z.iso
  .date({ error: 'must be a real date, written as YYYY-MM-DD' })
  .optional();

export const filterFields = {
  accountIds: z
    .array(accountIdField)
    .min(1)
    .max(MAX_ACCOUNTS)
    .optional()
    .describe('Without it, every account that this key may use.'),
  platforms: z
    .array(z.enum(PLATFORM_IDS))
    .min(1)
    .max(20)
    .optional()
    .describe('Only accounts on these platforms.'),
  campaignIds: z
    .array(platformIdField)
    .min(1)
    .max(MAX_CAMPAIGN_IDS)
    .optional()
    .describe('Only these campaigns, by their ids from list_campaigns.'),
  limit: z
    .int()
    .min(1)
    .max(1000)
    .optional()
    .describe('Items per page. Without it, up to 50: as many as fit in about 10,000 tokens.'),
  cursor: z
    .string()
    .regex(CURSOR, 'must be the nextCursor of an earlier page')
    .optional()
    .describe('The nextCursor of the page before. Keep the other arguments as they were.'),
};

export const clientsField = z
  .array(clientLabelSchema)
  .min(1)
  .max(MAX_CLIENTS_NAMED)
  .optional()
  .describe("Only these clients' accounts, by label or id.");

type CommonFields = typeof filterFields &
  Record<'from' | 'to', typeof dateField> & { clients: typeof clientsField };

export type CommonArgs = z.infer<z.ZodObject<CommonFields>>;

/** What every analytics tool takes. */
export const commonFields = ({ defaultDays, maxDays, endsToday }: RangeLimits): CommonFields => ({
  from: dateField.describe(
    `The first day, in each account's own time zone. Without it the range has ${defaultDays} days; it may have ${maxDays}.`,
  ),
  to: dateField.describe(
    `The last day, included. Without it, each account's ${endsToday ? 'today' : 'yesterday'}.`,
  ),
  clients: clientsField,
  ...filterFields,
});

export const sortFields = {
  sort: z.enum(METRICS).default('spend').describe('What to rank by, within each currency.'),
  order: z.enum(['desc', 'asc']).default('desc').describe('Items with no value come last in both.'),
};
