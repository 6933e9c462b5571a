import { z } from 'zod';
import type { WriteTool } from '#libs/gate';
import { positiveAmountSchema } from '#libs/kernel';
import { PERIODS } from '../port/campaign.js';
import type { Plan } from '../proposals/proposal.js';
import { proposeBudget } from '../proposals/propose-budget.js';
import { campaignWrite } from './campaign-write.js';
import { campaignFields, currencyField } from './fields.js';
import type { AccountOpener } from './open-campaign.js';

const input = z.strictObject({
  ...campaignFields,
  amount: positiveAmountSchema.describe(
    'The new budget, not a difference: a plain decimal such as "75.50", never micros.',
  ),
  currency: currencyField,
  period: z
    .enum(PERIODS)
    .describe("The budget's period, as list_campaigns gives it. It cannot be changed."),
});

export const adjustBudget = (opener: AccountOpener): WriteTool<z.infer<typeof input>, Plan> =>
  campaignWrite(opener, {
    name: 'adjust_budget',
    title: "Change a campaign's budget",
    description:
      "Proposes a new amount for a campaign's budget. A shared budget changes for every campaign " +
      'on it: get_campaign lists them.',
    input,
    propose: async (live, args) =>
      proposeBudget(live, args, (await live.client.amountUnits()).budgetMicros),
  });
