import type { BidsChange, Change, Landed } from '../port/change.js';
import type { VkApi } from './api.js';
import { findSameBanner } from './banners.rules.js';
import { BUDGET_FIELDS } from './campaigns.rules.js';
import type { Target } from './edits.js';
import { findPlan, listBanners, listGroups, type VkGroup, type VkPlan } from './objects.js';
import { ALL_STEPS } from './send-ad.js';
import { VK_STATUSES } from './wire.js';

async function findHolder(api: VkApi, target: Target): Promise<VkPlan | VkGroup | undefined> {
  if (target.groupId === undefined) return findPlan(api, target.campaignId);
  return (await listGroups(api, target.campaignId)).find(({ id }) => id === target.groupId);
}

export async function showsBids(api: VkApi, change: BidsChange): Promise<Landed | undefined> {
  const { campaignId, bids } = change;
  const [plan, groups] = await Promise.all([
    findPlan(api, campaignId),
    listGroups(api, campaignId),
  ]);
  const caps = new Map(groups.map(({ id, max_price }) => [id, max_price]));
  const failedRows = bids.flatMap(({ groupId, micros }, index) =>
    (groupId === undefined ? plan?.max_price : caps.get(groupId)) === BigInt(micros)
      ? []
      : [{ index, message: 'VK Ads does not show the new cap.' }],
  );
  if (failedRows.length === bids.length) return undefined;
  return failedRows.length > 0 ? { failedRows } : {};
}

/** Compares by value, since VK gives "2000.00" back as "2000" or 2000. */
export async function readBack(api: VkApi, change: Change): Promise<Landed | undefined> {
  switch (change.kind) {
    case 'negatives':
      return undefined;
    case 'bids':
      return showsBids(api, change);
    case 'ad': {
      const banner = findSameBanner(await listBanners(api, [change.groupId]), change);
      return banner && { createdAdId: banner.id, steps: ALL_STEPS };
    }
    case 'budget': {
      const holder = await findHolder(api, change);
      const micros = change.period !== 'weekly' && holder?.[BUDGET_FIELDS[change.period]];
      return micros === BigInt(change.micros) ? {} : undefined;
    }
    case 'status': {
      const { groupId = '', keywordId, adId, status } = change;
      const object = adId
        ? (await listBanners(api, [groupId])).find(({ id }) => id === adId)
        : await findHolder(api, change);
      return !keywordId && object?.status === VK_STATUSES[status] ? {} : undefined;
    }
  }
}
