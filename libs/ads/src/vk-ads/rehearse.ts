import { z } from 'zod';
import { orThrow, Refusal, RefusalError, type Sentence } from '#libs/kernel';
import type { Change } from '../port/change.js';
import type { PlatformAccount } from '../port/platform.js';
import { notSupported } from '../port/refusals.js';
import { settle } from '../port/settle.js';
import type { VkApi } from './api.js';
import { describeBorrowed, draftBanner } from './banners.rules.js';
import { isDeleted, NO_SEARCH_TERMS, whyDeleted } from './campaigns.rules.js';
import { findPlan, listBanners, listGroups } from './objects.js';
import {
  checkAd,
  checkBids,
  checkBudget,
  checkStatus,
  type LivePlan,
  missing,
} from './rehearse.rules.js';
import { limitSchema, moscowDate } from './wire.js';

const currenciesSchema = z.object({
  items: z.array(z.object({ code: z.string(), budget_limit_step: limitSchema })),
});

/** The reply's shape is undocumented. Where it cannot be had, VK judges the amount on sending. */
async function readBudgetStep(api: VkApi, currency: string): Promise<bigint | undefined> {
  const reply = await settle(api.get('v2/currencies', {}, currenciesSchema));
  if (reply instanceof Refusal) return undefined;
  return reply.items.find(({ code }) => code === currency)?.budget_limit_step;
}

async function readLive(api: VkApi, change: Change): Promise<LivePlan> {
  const needsBanners = change.kind === 'ad' || (change.kind === 'status' && change.adId);
  const [plan, groups, banners] = await Promise.all([
    findPlan(api, change.campaignId),
    listGroups(api, change.campaignId),
    listBanners(api, needsBanners && change.groupId ? [change.groupId] : []),
  ]);
  if (!plan) throw new RefusalError(missing('campaign'));
  if (isDeleted(plan)) throw new RefusalError(notSupported(whyDeleted('campaign')));
  return { plan, groups, banners, today: moscowDate(Date.now()) };
}

/** VK has no dry run, so this checks all that live state can tell beforehand. */
export async function rehearse(
  api: VkApi,
  account: PlatformAccount,
  change: Change,
): Promise<Sentence[]> {
  if (change.kind === 'negatives') throw new RefusalError(NO_SEARCH_TERMS);
  const live = await readLive(api, change);
  if (change.kind === 'status') return orThrow(checkStatus(live, change));
  if (change.kind === 'ad') return orThrow(checkAd(live, change));
  if (change.kind === 'bids') return orThrow(checkBids(live, change));
  const step =
    change.period === 'lifetime' ? await readBudgetStep(api, account.currency) : undefined;
  return orThrow(checkBudget(live, change, step));
}

/** An ad goes out with another's images and legal text, so an approval covers only those it showed. */
export async function readBorrowed(api: VkApi, change: Change): Promise<string[]> {
  if (change.kind !== 'ad') return [];
  const draft = orThrow(draftBanner(await listBanners(api, [change.groupId]), change));
  return describeBorrowed(draft)
    .map(({ text }) => text)
    .sort();
}
