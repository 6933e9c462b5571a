import { backOffMs, DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '#libs/kernel';
import type { Channel } from '../channels/channels.slice.js';
import type { Notice } from '../notices/notice.js';

const WAIT_MS = { first: 5 * SECOND_MS, most: 15 * MINUTE_MS };
const LONGEST_CHANNEL_WAIT_MS = MINUTE_MS;

/**
 * At first the whole channel waits with the message, which keeps the order. Later only the message
 * does, so that one which always fails cannot hold up the rest.
 */
export function waitsAfter(
  earlierAttempts: number,
  retryAfterSeconds = 0,
): { messageMs: number; channelMs: number } {
  const askedMs = Math.min(retryAfterSeconds * SECOND_MS || 0, HOUR_MS);
  const waitMs = backOffMs(WAIT_MS, earlierAttempts);
  return {
    messageMs: Math.max(askedMs, waitMs),
    channelMs: Math.max(askedMs, Math.min(waitMs, LONGEST_CHANNEL_WAIT_MS)),
  };
}

export const isGivenUp = ({ atMs }: Notice, nowMs: number): boolean => nowMs - atMs > DAY_MS;

/** What was queued in a backup may have been sent since. */
export function whyWithheld(
  notice: Notice,
  { paused }: Channel,
  restoredAtMs = 0,
): string | undefined {
  if (notice.atMs < restoredAtMs) return 'It was queued before a restore.';
  return paused && notice.type !== 'workspace.restored' ? 'The channel was paused.' : undefined;
}
