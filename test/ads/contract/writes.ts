import { expect } from '@jest/globals';
import type { Marketer } from './marketer.js';

/** One call of a write tool, and how to tell that it landed. */
interface Write {
  tool: string;
  campaign: { id: string };
  args: object;
  /** What the sandbox logs it under. The id of a new ad is known only from the result. */
  targetIds: (result) => string[];
  /** Checks what get_campaign gives afterwards. */
  hasLanded: (campaign, result) => void;
}

const doubled = ({ amount }) => String(Number(amount) * 2);
const isActive = ({ status }) => status === 'active';

const PARTS = {
  group: { list: 'groups', idsOf: ({ id }) => ({ groupId: id }) },
  keyword: { list: 'keywords', idsOf: ({ id, groupId }) => ({ groupId, keywordId: id }) },
  ad: { list: 'ads', idsOf: ({ id, groupId }) => ({ groupId, adId: id }) },
};

/** Where a platform has no such thing, an invented one shows how it is refused. */
const partsOf = (campaign, list: string) =>
  campaign[list].length > 0 ? campaign[list] : [{ id: '1', groupId: campaign.groups[0].id }];

const same = (part) => (other) => other.id === part.id && other.groupId === part.groupId;

const campaignStatus =
  (action: string, status: string, fits?: (campaign) => boolean) =>
  async (marketer: Marketer): Promise<Write> => {
    const campaign = await marketer.campaign(fits);
    return {
      tool: 'manage_campaign',
      campaign,
      args: { action },
      targetIds: () => [campaign.id],
      hasLanded: (after) => expect(after.status).toBe(status),
    };
  };

const partStatus =
  (kind: keyof typeof PARTS, action: 'pause' | 'resume') =>
  async (marketer: Marketer, isSupported: boolean): Promise<Write> => {
    const { list, idsOf } = PARTS[kind];
    const campaign = await marketer.campaign();
    const [part] = partsOf(campaign, list);
    if (action === 'resume' && isSupported) {
      await marketer.carryOut('manage_campaign', campaign, { action: 'pause', ...idsOf(part) });
    }
    return {
      tool: 'manage_campaign',
      campaign,
      args: { action, ...idsOf(part) },
      targetIds: () => [part.id],
      hasLanded(after) {
        expect(after.status).toBe('active');
        expect(after[list].find(same(part)).status).toBe(action === 'pause' ? 'paused' : 'active');
      },
    };
  };

const groupsHoldBudgets = ({ status, budget, accepts }) =>
  status === 'active' && !budget && accepts.includes('budget');

const budget =
  (level: 'campaign' | 'group') =>
  async (marketer: Marketer, isSupported: boolean): Promise<Write> => {
    const inGroup = level === 'group';
    const campaign = await marketer.campaign(inGroup && isSupported ? groupsHoldBudgets : isActive);
    const holderIn = (found) => (inGroup ? found.groups[0] : found);
    const holder = holderIn(campaign);
    const { currency, period, ...before } = holder.budget ?? campaign.budget;
    const amount = doubled(before);
    return {
      tool: 'adjust_budget',
      campaign,
      args: { amount, currency, period, ...(inGroup && { groupId: holder.id }) },
      targetIds: () => [holder.id],
      hasLanded: (after) => expect(Number(holderIn(after).budget.amount)).toBe(Number(amount)),
    };
  };

const takesBids = ({ status, accepts }) => status === 'active' && accepts.includes('bids');

const bids =
  (kind: 'group' | 'keyword') =>
  async (marketer: Marketer): Promise<Write> => {
    const { list, idsOf } = PARTS[kind];
    const campaign = await marketer.campaign(takesBids);
    const parts = partsOf(campaign, list).slice(0, 2);
    const amounts = parts.map(({ bid }) => (bid ? doubled(bid) : '50'));
    return {
      tool: 'adjust_bid',
      campaign,
      args: {
        currency: marketer.currency,
        bids: parts.map((part, row) => ({ ...idsOf(part), amount: amounts[row] })),
      },
      targetIds: () => parts.map(({ id }) => id),
      hasLanded(after, { details }) {
        expect(details.rows).toEqual(
          parts.map((part, index) => ({ index, ...idsOf(part), outcome: 'applied' })),
        );
        const now = parts.map((part) => Number(after[list].find(same(part)).bid.amount));
        expect(now).toEqual(amounts.map(Number));
      },
    };
  };

async function strategyBid(marketer: Marketer): Promise<Write> {
  const campaign = await marketer.campaign((each) => isActive(each) && each.strategyBid?.amount);
  const amount = doubled(campaign.strategyBid);
  return {
    tool: 'adjust_bid',
    campaign,
    args: { currency: marketer.currency, bids: [{ amount }] },
    targetIds: () => [campaign.id],
    hasLanded(after) {
      expect(Number(after.strategyBid.amount)).toBe(Number(amount));
      expect([after.strategy, after.budget]).toEqual([campaign.strategy, campaign.budget]);
    },
  };
}

/** With as many texts as an ad of the group has, which is a number that its platform takes. */
async function createAd(marketer: Marketer): Promise<Write> {
  const campaign = await marketer.campaign();
  const [{ groupId, headlines, descriptions, urls }] = campaign.ads;
  const texts = {
    headlines: headlines.map((_, place) => `New in store ${place}`),
    descriptions: descriptions.map((_, place) => `See what has come in, part ${place}.`),
  };
  const url = new URL('/new', urls[0]).href;
  return {
    tool: 'create_ad',
    campaign,
    args: { groupId, ...texts, url },
    targetIds: ({ details }) => [details.createdAdId],
    hasLanded(after, { details }) {
      const added = after.ads.filter((ad) => !campaign.ads.some(same(ad)));
      expect(added).toMatchObject([{ id: details.createdAdId, groupId, ...texts, urls: [url] }]);
      // An ad that is left a draft must not be reported as done.
      const isFinished = (details.steps ?? []).every(({ outcome }) => outcome === 'applied');
      expect(added[0].status).toBe(isFinished ? 'active' : 'draft');
    },
  };
}

const isPaused = ({ status }) => status === 'paused';

export const WRITES = {
  pause: campaignStatus('pause', 'paused'),
  resume: campaignStatus('resume', 'active', isPaused),
  archive: campaignStatus('archive', 'archived', isPaused),
  'pause a group': partStatus('group', 'pause'),
  'resume a group': partStatus('group', 'resume'),
  'pause a keyword': partStatus('keyword', 'pause'),
  'resume a keyword': partStatus('keyword', 'resume'),
  'pause an ad': partStatus('ad', 'pause'),
  'resume an ad': partStatus('ad', 'resume'),
  'campaign budget': budget('campaign'),
  'group budget': budget('group'),
  'group bids': bids('group'),
  'keyword bids': bids('keyword'),
  'strategy bid': strategyBid,
  'create an ad': createAd,
};
