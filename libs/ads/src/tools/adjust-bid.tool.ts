import { z } from 'zod';
import type { WriteTool } from '#libs/gate';
import { positiveAmountSchema } from '#libs/kernel';
import type { Keyword } from '../port/campaign.js';
import type { BidTarget } from '../port/change.js';
import type { Plan } from '../proposals/plan.js';
import { proposeBids, recheckBids } from '../proposals/propose-bids.js';
import { reverseBids } from '../proposals/reverse.js';
import { campaignWrite } from './campaign-write.js';
import { campaignFields, currencyField, platformIdField } from './fields.js';
import { type AccountOpener, groupsFor, type OpenCampaign } from './open-campaign.js';

const MAX_BIDS = 1_000;

const bidSchema = z
  .strictObject({
    groupId: platformIdField
      .optional()
      .describe("A group id from get_campaign. Without it, the campaign's strategyBid is set."),
    keywordId: platformIdField
      .optional()
      .describe("A keyword of that group. Without it, the group's own bid is set."),
    amount: positiveAmountSchema.describe(
      'The new bid, not a difference: a plain decimal such as "1.20", never micros.',
    ),
  })
  .refine(({ groupId, keywordId }) => groupId !== undefined || keywordId === undefined, {
    path: ['groupId'],
    error: 'is required with a keywordId',
  });

const input = z.strictObject({
  ...campaignFields,
  bids: z
    .array(bidSchema)
    .min(1)
    .max(MAX_BIDS)
    .refine(
      (bids) => bids.length < 2 || bids.every(({ groupId, keywordId }) => groupId ?? keywordId),
      "a row with no ids sets the campaign's strategyBid, and must be the only row",
    )
    .describe('Rows that already have their amount are left out.'),
  currency: currencyField,
});

async function keywordsFor(
  { client, campaign }: OpenCampaign,
  bids: readonly BidTarget[],
): Promise<Keyword[]> {
  const groupIds = new Set(bids.flatMap(({ groupId }) => groupId ?? []));
  return groupIds.size > 0 ? client.listKeywords(campaign.id, [...groupIds]) : [];
}

export const adjustBid = (opener: AccountOpener): WriteTool<z.infer<typeof input>, Plan> =>
  campaignWrite(opener, {
    name: 'adjust_bid',
    title: 'Change bids',
    description:
      'Proposes up to 1,000 new bids for groups or keywords of one campaign, as one approval and ' +
      'one fee. The result gives an outcome for each row; a row that someone changed meanwhile is ' +
      'skipped. Under an automatic strategy, send one row with only an amount: it sets the target ' +
      'CPA or cap that get_campaign shows as strategyBid.',
    input,
    price: 'write',
    partArgs: [],
    reverse: reverseBids,
    async propose(open, args, approved) {
      const namesGroup = args.bids.some(({ groupId }) => groupId);
      const [groups, keywords] = await Promise.all([
        groupsFor(open, namesGroup),
        keywordsFor(open, args.bids),
      ]);
      const live = { ...open, groups, keywords };
      if (approved) return recheckBids(live, args, approved);
      return proposeBids(live, args, (await open.client.amountUnits()).bidMicros);
    },
  });
