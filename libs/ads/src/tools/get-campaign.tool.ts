import { z } from 'zod';
import type { ReadTool, ToolContext } from '#libs/gate';
import { pageFields, pageOf } from '#libs/kernel';
import { ACTIONS, type Campaign } from '../port/campaign.js';
import { settle } from '../port/settle.js';
import { whyRestricted } from '../proposals/checks.js';
import { campaignFields } from './fields.js';
import { type AccountOpener, openCampaign } from './open-campaign.js';
import { bidView, budgetView, campaignView } from './views.js';

const input = z.strictObject({
  ...campaignFields,
  limit: pageFields.limit.describe('Groups, keywords and ads per page: up to this many of each.'),
  cursor: pageFields.cursor,
});

type Args = z.infer<typeof input>;

function changesView(campaign: Campaign): object {
  const reasons = ACTIONS.map((action) => [action, whyRestricted(campaign, action)] as const);
  return {
    accepts: reasons.filter(([, reason]) => !reason).map(([action]) => action),
    refuses: Object.fromEntries(reasons.filter(([, reason]) => reason)),
  };
}

async function read(opener: AccountOpener, args: Args, context: ToolContext): Promise<object> {
  const { account, campaign, client } = await openCampaign(opener, args, context);
  const { currency } = account;
  const [allGroups, allKeywords, allAds] = await Promise.all([
    client.listGroups(campaign.id),
    client.listKeywords(campaign.id),
    client.listAds(campaign.id),
  ]);
  const groups = pageOf(allGroups, args);
  const keywords = pageOf(allKeywords, args);
  const ads = pageOf(allAds, args);
  return {
    ...campaignView(account, campaign),
    strategy: campaign.strategy,
    sharesBudgetWith: campaign.sharesBudgetWith,
    ...changesView(campaign),
    groups: groups.items.map((group) => ({
      ...group,
      budget: budgetView(group.budget, currency),
      bid: bidView(group.bid, currency),
    })),
    keywords: keywords.items.map((keyword) => ({
      ...keyword,
      bid: bidView(keyword.bid, currency),
    })),
    ads: ads.items,
    totals: { groups: allGroups.length, keywords: allKeywords.length, ads: allAds.length },
    nextCursor: groups.nextCursor ?? keywords.nextCursor ?? ads.nextCursor,
  };
}

export const getCampaign = (opener: AccountOpener): ReadTool<Args> => ({
  name: 'get_campaign',
  title: 'Get a campaign',
  description:
    'One campaign, read live: its budget and what shares it, its groups, keywords, ads and the ' +
    'bids in force, which changes it accepts, and why it refuses the others.',
  tier: 'read',
  access: 'read',
  price: 'read',
  input,
  run: (args, context) => settle(read(opener, args, context)),
});
