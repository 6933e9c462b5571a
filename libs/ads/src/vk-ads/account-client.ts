import { RefusalError } from '#libs/kernel';
import type { Change } from '../port/change.js';
import type { AccountClient, PlatformAccount, SendLimits, Sent } from '../port/platform.js';
import type { VkApi } from './api.js';
import { toAd } from './banners.rules.js';
import { isDeleted, NO_SEARCH_TERMS, toCampaign, toGroup } from './campaigns.rules.js';
import { sendBudget, sendStatus } from './edits.js';
import type { Links } from './links.js';
import { findPlan, listBanners, listGroups, listLandingUrls, listPlans } from './objects.js';
import { readBack } from './read-back.js';
import { readBorrowed, rehearse } from './rehearse.js';
import { sendAd } from './send-ad.js';
import { sendBids } from './send-bids.js';
import { readMetrics } from './statistics.js';
import { type Currencies, readFunds } from './user.js';
import { moscowDate } from './wire.js';

// Each of VK's currencies has two decimals.
const CENT_MICROS = 10_000n;

function send(api: VkApi, links: Links, change: Change, limits: SendLimits): Promise<Sent> {
  switch (change.kind) {
    case 'status':
      return sendStatus(api, change, limits);
    case 'budget':
      return sendBudget(api, change, limits);
    case 'bids':
      return sendBids(api, change, limits);
    case 'ad':
      return sendAd(api, links, change, limits);
    case 'negatives':
      return Promise.resolve({ outcome: 'failed', message: NO_SEARCH_TERMS.message });
  }
}

export function openAccount(
  api: VkApi,
  links: Links,
  currencies: Currencies,
  account: PlatformAccount,
): AccountClient {
  const today = moscowDate(Date.now());
  /** For whatever shows or judges an amount. */
  const inCurrency =
    <Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>) =>
    async (...args: Args): Promise<Result> => {
      await currencies.check(api, account);
      return work(...args);
    };
  return {
    // Nothing is ever removed for good on VK, so archived plans are always listed.
    listCampaigns: inCurrency(async () =>
      (await listPlans(api)).map((plan) => toCampaign(plan, today)),
    ),
    findCampaign: inCurrency(async (campaignId) => {
      const plan = await findPlan(api, campaignId);
      return plan && { ...toCampaign(plan, today), sharesBudgetWith: [] };
    }),
    listGroups: inCurrency(async (campaignId) => {
      const [plan, groups] = await Promise.all([
        findPlan(api, campaignId),
        listGroups(api, campaignId),
      ]);
      return plan ? groups.map((group) => toGroup(group, plan, today)) : [];
    }),
    listKeywords: () => Promise.resolve([]),
    listNegatives: () => Promise.resolve([]),
    async listAds(campaignId) {
      const groupIds = (await listGroups(api, campaignId)).map(({ id }) => id);
      return (await listBanners(api, groupIds)).filter((banner) => !isDeleted(banner)).map(toAd);
    },
    listLandingUrls: () => listLandingUrls(api),
    readMetrics: inCurrency((query) => {
      if (query.level === 'term') throw new RefusalError(NO_SEARCH_TERMS);
      return readMetrics(api, account, query);
    }),
    readFunds: () => readFunds(api, account),
    amountUnits: () => Promise.resolve({ budgetMicros: CENT_MICROS, bidMicros: CENT_MICROS }),
    rehearse: inCurrency((change) => rehearse(api, account, change)),
    restsOn: (change) => readBorrowed(api, change),
    send: (change, limits) => send(api, links, change, limits),
    shows: (change) => readBack(api, change),
  };
}
