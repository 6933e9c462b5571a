import { z } from 'zod';
import type { WriteTool } from '#libs/gate';
import { positiveAmountSchema } from '#libs/kernel';
import { PERIODS } from '../port/campaign.js';
import type { Plan } from '../proposals/plan.js';
import { proposeBudget } from '../proposals/propose-budget.js';
import { reverseBudget } from '../proposals/reverse.js';
import { campaignWrite } from './campaign-write.js';
import { campaignFields, currencyField, platformIdField } from './fields.js';
import { type AccountOpener, groupsFor } from './open-campaign.js';

const input = z.strictObject({
  ...campaignFields,
  groupId: platformIdField
    .optional()
    .describe("Only where the campaign's budget is null because each group holds its own."),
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
    title: 'Change a budget',
    description:
      "Proposes a new amount for a campaign's budget, or for a group's where the groups hold the " +
      'budgets. A shared budget changes for every campaign on it: get_campaign lists them.',
    input,
    price: 'write',
    partArgs: ['groupId'],
    reverse: reverseBudget,
    async propose(open, args) {
      const [groups, units] = await Promise.all([
        groupsFor(open, false),
        open.client.amountUnits(),
      ]);
      return proposeBudget({ ...open, groups }, args, units.budgetMicros);
    },
  });
