import { z } from 'zod';
import { clientLabelSchema } from '#libs/identity';
import { currencySchema } from '#libs/kernel';

export const accountIdField = z.string().min(1).max(200).describe('An id from list_accounts.');

export const clientField = clientLabelSchema
  .optional()
  .describe("Only this client's accounts: its label or id, from list_accounts.");

export const platformIdField = z
  .string()
  .regex(/^[1-9]\d{0,19}$/, 'must be an id as the read tools give it: digits only');

export const campaignFields = {
  accountId: accountIdField,
  campaignId: platformIdField.describe('An id from list_campaigns.'),
};

export const currencyField = currencySchema.describe(
  'The account\'s currency, such as "USD". Any other is refused, never converted.',
);
