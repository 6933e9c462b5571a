import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { orThrow, Refusal, SECOND_MS } from '#libs/kernel';
import type { AdChange, Landed } from '../port/change.js';
import type { SendLimits, Sent } from '../port/platform.js';
import { settle } from '../port/settle.js';
import { requestIdOf, type VkApi } from './api.js';
import { draftBanner, linksTo, toBannerBody } from './banners.rules.js';
import { listBanners } from './objects.js';
import { idSchema } from './wire.js';

const STEPS = ['Register the link', 'Wait for the link check', 'Create the ad'] as const;
const FIRST_POLL_MS = 100;
const MAX_POLL_MS = 2 * SECOND_MS;
const LINK_RETRY_MS = 10 * SECOND_MS;

const createdSchema = z.object({ id: idSchema });
const linkSchema = z.object({ url_types: z.array(z.unknown()).nullish() });

type Setback = Exclude<Sent, { outcome: 'applied' }>;
type Steps = NonNullable<Landed['steps']>;

export const ALL_STEPS: Steps = STEPS.map((name) => ({ name, outcome: 'applied' }));

/** A read that failed before the ad was sent. */
const toSetback = ({ status, message }: Refusal): Setback => ({
  outcome: status >= 429 ? 'retry' : 'failed',
  message,
});

/** Adds to a setback in step `index` which steps had landed. */
function stoppedAt(index: number, setback: Setback): Setback {
  const steps: Steps = STEPS.map((name, at) => ({
    name,
    outcome: at < index ? 'applied' : 'not_applied',
    ...(at === index && { message: setback.message }),
  }));
  const landed = STEPS.slice(0, index).join(', ') || 'none';
  const message = `${STEPS[index]}: ${setback.message} Steps that landed: ${landed}.`;
  if (setback.outcome !== 'failed') return { ...setback, message };
  return { ...setback, message, details: { ...setback.details, steps } };
}

async function registerLink(
  api: VkApi,
  url: string,
  limits: SendLimits,
): Promise<string | Setback> {
  const posted = await api.post('v2/urls', { url }, limits);
  if (posted.outcome === 'failed' || posted.outcome === 'retry') return posted;
  const id = posted.outcome === 'applied' && createdSchema.safeParse(posted.answer.body).data?.id;
  // At worst this leaves a link that nothing uses. The ad itself is certain not to exist.
  return id || { outcome: 'retry', message: 'VK Ads did not confirm it, so no ad was sent.' };
}

/** The check is queued, and has passed once the link has types. */
async function awaitLinkCheck(
  api: VkApi,
  urlId: string,
  limits: SendLimits,
): Promise<Setback | undefined> {
  for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(2 * pollMs, MAX_POLL_MS)) {
    const query = { fields: 'id,url_types' };
    const link = await settle(api.get(`v2/urls/${urlId}`, query, linkSchema));
    if (link instanceof Refusal) return toSetback(link);
    if (link.url_types?.length) return undefined;
    if (!limits.maySend() || !api.deadline.allowsWait(pollMs)) {
      const message = 'VK Ads had not checked the link within the time to send.';
      return { outcome: 'retry', message, retryAfterMs: LINK_RETRY_MS };
    }
    await setTimeout(pollMs);
  }
}

export async function sendAd(api: VkApi, change: AdChange, limits: SendLimits): Promise<Sent> {
  const { groupId, headlines, url } = change;
  const prepared = await settle(
    listBanners(api, [groupId]).then((banners) => ({
      draft: orThrow(draftBanner(banners, change)),
      // Some packages want the very same link object on all of a group's banners.
      knownUrlId: banners.find((banner) => linksTo(banner, url))?.urls['primary']?.id,
    })),
  );
  if (prepared instanceof Refusal) return toSetback(prepared);

  const urlId = prepared.knownUrlId ?? (await registerLink(api, url, limits));
  if (typeof urlId !== 'string') return stoppedAt(0, urlId);
  const unchecked = prepared.knownUrlId ? undefined : await awaitLinkCheck(api, urlId, limits);
  if (unchecked) return stoppedAt(1, unchecked);

  const body = toBannerBody(prepared.draft, headlines[0] ?? '', urlId);
  const posted = await api.post(`v2/ad_groups/${groupId}/banners`, body, limits);
  if (posted.outcome !== 'applied') return stoppedAt(2, posted);
  const createdAdId = createdSchema.safeParse(posted.answer.body).data?.id;
  if (!createdAdId) {
    return stoppedAt(2, { outcome: 'unknown', message: "VK Ads answered without the ad's id." });
  }
  const requestId = requestIdOf(posted.answer);
  return { outcome: 'applied', landed: { requestId, createdAdId, steps: ALL_STEPS } };
}
