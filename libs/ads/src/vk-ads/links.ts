import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { HOUR_MS, MINUTE_MS, Refusal, SECOND_MS } from '#libs/kernel';
import type { SendLimits } from '../port/platform.js';
import { readWhile } from '../transport/send-window.js';
import { createdIdOf, type Setback, toSetback, type VkApi } from './api.js';

const POLL_MS = { first: 100, most: SECOND_MS };
const RETRY_MS = 5 * SECOND_MS;
const GIVE_UP_MINUTES = 10;

const linkSchema = z.object({ url_types: z.array(z.unknown()).nullish() });

interface Link {
  readonly id: string;
  readonly key: string;
  readonly registeredAtMs: number;
}

/** A banner can only point at a link that VK has registered and then checked, in its own time. */
export class Links {
  // A check can outlast the time to send. The next try then waits for the same link, not a new one.
  private readonly unchecked = new LRUCache<string, Link>({ max: 1_000, ttl: HOUR_MS });

  async register(api: VkApi, url: string, limits: SendLimits): Promise<Link | Setback> {
    const key = `${api.key} ${url}`;
    const earlier = this.unchecked.get(key);
    if (earlier) return earlier;
    const posted = await api.post('v2/urls', { url }, limits);
    if (posted.outcome === 'failed' || posted.outcome === 'retry') return posted;
    const id = posted.outcome === 'applied' && createdIdOf(posted.answer);
    // At worst this leaves a link that nothing uses. The ad itself is certain not to exist.
    if (!id) return { outcome: 'retry', message: 'VK Ads did not confirm it, so no ad was sent.' };
    const link = { id, key, registeredAtMs: Date.now() };
    this.unchecked.set(key, link);
    return link;
  }

  async awaitCheck(api: VkApi, link: Link, limits: SendLimits): Promise<Setback | undefined> {
    const setback = await poll(api, link, limits);
    if (setback?.outcome !== 'retry') this.unchecked.delete(link.key);
    return setback;
  }
}

/** The check has passed once the link has types. VK shows no sign of one that has failed. */
async function poll(api: VkApi, link: Link, limits: SendLimits): Promise<Setback | undefined> {
  for (let pollMs = POLL_MS.first; ; pollMs = Math.min(2 * pollMs, POLL_MS.most)) {
    const query = { fields: 'id,url_types' };
    const reply = await readWhile(
      () => limits.maySend(),
      api.get(`v2/urls/${link.id}`, query, linkSchema),
    );
    if (reply instanceof Refusal) return toSetback(reply);
    if (reply.url_types?.length) return undefined;
    if (Date.now() - link.registeredAtMs > GIVE_UP_MINUTES * MINUTE_MS) {
      const message = `VK Ads has not accepted the link in ${GIVE_UP_MINUTES} minutes. Check that the page opens.`;
      return { outcome: 'failed', message };
    }
    if (!limits.maySend() || !api.deadline.allowsWait(pollMs)) {
      const message = 'VK Ads had not checked the link within the time to send.';
      return { outcome: 'retry', message, retryAfterMs: RETRY_MS };
    }
    await setTimeout(pollMs);
  }
}
