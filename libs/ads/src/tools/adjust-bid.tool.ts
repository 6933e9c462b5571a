import { z } from 'zod';
import type { WriteTool } from '#libs/gate';
import { positiveAmountSchema } from '#libs/kernel';
import type { Plan } from '../proposals/proposal.js';
import { proposeBids } from '../proposals/propose-bids.js';
import { campaignWrite } from './campaign-write.js';
import { campaignFields, currencyField, platformIdField } from './fields.js';
import type { AccountOpener } from './open-campaign.js';

// Keeps the proposal, which is stored whole, well inside one append.
const MAX_BIDS = 200;

const bidSchema = z.strictObject({
  groupId: platformIdField.describe('A group id from get_campaign.'),
  keywordId: platformIdField
    .optional()
    .describe("A keyword of that group. Without it, the group's own bid is set."),
  amount: positiveAmountSchema.describe(
    'The new bid, not a difference: a plain decimal such as "1.20", never micros.',
  ),
});

const input = z.strictObject({
  ...campaignFields,
  bids: z
    .array(bidSchema)
    .min(1)
    .max(MAX_BIDS)
    .describe('On Google Ads, either all groups or all keywords.'),
  currency: currencyField,
});

export const adjustBid = (opener: AccountOpener): WriteTool<z.infer<typeof input>, Plan> =>
  campaignWrite(opener, {
    name: 'adjust_bid',
    title: 'Change bids',
    description:
      'Proposes new bids for groups or keywords of one campaign, as one approval. It needs manual ' +
      'bidding: get_campaign says whether the campaign accepts bids, and gives the ids.',
    input,
    async propose(live, args) {
      const { client, campaign } = live;
      const keywordGroupIds = args.bids.filter((bid) => bid.keywordId).map((bid) => bid.groupId);
      const [groups, keywords, units] = await Promise.all([
        client.listGroups(campaign.id),
        client.listKeywords(campaign.id, keywordGroupIds),
        client.amountUnits(),
      ]);
      return proposeBids({ ...live, groups, keywords }, args, units.bidMicros);
    },
  });
