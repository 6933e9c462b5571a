import { Refusal } from '#libs/kernel';
import type { AdChange, Landed } from '../port/change.js';
import type { SendLimits, Sent } from '../port/platform.js';
import { readWhile } from '../transport/send-window.js';
import { createdIdOf, requestIdOf, type Setback, toSetback, type VkApi } from './api.js';
import { draftBanner, linksTo, toBannerBody } from './banners.rules.js';
import type { Links } from './links.js';
import { listBanners } from './objects.js';

const STEPS = ['Register the link', 'Wait for the link check', 'Create the ad'] as const;

type Steps = NonNullable<Landed['steps']>;

export const ALL_STEPS: Steps = STEPS.map((name) => ({ name, outcome: 'applied' }));

/** Adds to a setback which steps had landed before it. */
function stoppedAt(step: (typeof STEPS)[number], setback: Setback): Setback {
  const index = STEPS.indexOf(step);
  const landed = STEPS.slice(0, index).join(', ') || 'none';
  const message = `${step}: ${setback.message} Steps that landed: ${landed}.`;
  if (setback.outcome !== 'failed') return { ...setback, message };
  const steps: Steps = STEPS.map((name, at) => ({
    name,
    outcome: at < index ? 'applied' : 'not_applied',
    ...(at === index && { message: setback.message }),
  }));
  return { ...setback, message, details: { ...setback.details, steps } };
}

export async function sendAd(
  api: VkApi,
  links: Links,
  change: AdChange,
  limits: SendLimits,
): Promise<Sent> {
  const { groupId, headlines, url } = change;
  const banners = await readWhile(() => limits.maySend(), listBanners(api, [groupId]));
  if (banners instanceof Refusal) return toSetback(banners);
  const draft = draftBanner(banners, change);
  if (draft instanceof Refusal) return toSetback(draft);

  // Some packages want the very same link object on all of a group's banners.
  let urlId = banners.find((banner) => linksTo(banner, url))?.urls['primary']?.id;
  if (!urlId) {
    const link = await links.register(api, url, limits);
    if ('outcome' in link) return stoppedAt('Register the link', link);
    const setback = await links.awaitCheck(api, link, limits);
    if (setback) return stoppedAt('Wait for the link check', setback);
    urlId = link.id;
  }

  const body = toBannerBody(draft, headlines[0] ?? '', urlId);
  const posted = await api.post(`v2/ad_groups/${groupId}/banners`, body, limits);
  if (posted.outcome !== 'applied') return stoppedAt('Create the ad', posted);
  const createdAdId = createdIdOf(posted.answer);
  if (!createdAdId) {
    const message = "VK Ads answered without the ad's id.";
    return stoppedAt('Create the ad', { outcome: 'unknown', message });
  }
  const requestId = requestIdOf(posted.answer);
  return { outcome: 'applied', landed: { requestId, createdAdId, steps: ALL_STEPS } };
}
