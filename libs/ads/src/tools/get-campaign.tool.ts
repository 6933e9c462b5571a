import { z } from 'zod';
import type { ReadTool, ToolContext } from '#libs/gate';
import { pageFields, pageOf } from '#libs/kernel';
import { settle } from '../port/settle.js';
import { campaignFields } from './fields.js';
import { type AccountOpener, openCampaign } from './open-campaign.js';
import { countThatFits } from './page-size.js';
import { bidView, budgetView, campaignView, changesView } from './views.js';

const input = z.strictObject({
  ...campaignFields,
  limit: pageFields.limit.describe('Groups, keywords and ads per page: up to this many of each.'),
  cursor: pageFields.cursor,
});

type Args = z.infer<typeof input>;

/** Pages several lists side by side, under one cursor. */
function pageOfEach(lists: Record<string, readonly object[]>, args: Args, frame: object): object {
  const named = Object.entries(lists);
  const totals = Object.fromEntries(named.map(([name, list]) => [name, list.length]));
  const abreast = Array.from({ length: Math.max(...Object.values(totals)) }, (_, index) =>
    named.flatMap(([, list]) => list[index] ?? []),
  );
  const limit = countThatFits(pageOf(abreast, args).items, args.limit, frame);
  const page = { cursor: args.cursor, limit };
  return {
    ...Object.fromEntries(named.map(([name, list]) => [name, pageOf(list, page).items])),
    totals,
    nextCursor: pageOf(abreast, page).nextCursor,
  };
}

async function read(opener: AccountOpener, args: Args, context: ToolContext): Promise<object> {
  const { account, campaign, client } = await openCampaign(opener, args, context);
  const { currency } = account;
  const [groups, keywords, ads] = await Promise.all([
    client.listGroups(campaign.id),
    client.listKeywords(campaign.id),
    client.listAds(campaign.id),
  ]);
  const frame = {
    ...campaignView(account, campaign),
    strategy: campaign.strategy,
    ...changesView(campaign, groups),
  };
  const lists = {
    sharesBudgetWith: campaign.sharesBudgetWith,
    groups: groups.map((group) => ({
      ...group,
      budget: budgetView(group.budget, currency),
      bid: bidView(group.bid, currency),
    })),
    keywords: keywords.map((keyword) => ({ ...keyword, bid: bidView(keyword.bid, currency) })),
    ads,
  };
  return { ...frame, ...pageOfEach(lists, args, frame) };
}

export const getCampaign = (opener: AccountOpener): ReadTool<Args> => ({
  name: 'get_campaign',
  title: 'Get a campaign',
  description:
    'One campaign, read live: its budget and what shares it, its groups, keywords, ads and the ' +
    'bids in force, which changes it accepts, and why it refuses the others. totals gives the ' +
    'full length of each list, and nextCursor the rest.',
  tier: 'read',
  access: 'read',
  price: 'read',
  input,
  run: (args, context) => settle(read(opener, args, context)),
});
