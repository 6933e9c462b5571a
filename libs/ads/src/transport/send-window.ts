import { setTimeout } from 'node:timers/promises';
import { SEND_WITHIN_MS } from '#libs/gate';
import { Refusal, SECOND_MS } from '#libs/kernel';
import type { SendLimits } from '../port/platform.js';
import { settle } from '../port/settle.js';

const CHECK_EVERY_MS = 100;
// The gate waits one second past the last reply that could come, and the outcome must reach it.
const GRACE_MS = 700;
const MAX_TRIES = 6;
/** Enough for a limit per second. An hourly one outlasts the time to send. */
export const MAX_PAUSE_MS = 2 * SECOND_MS;
/** Clocks differ a little, and the wire holds calls back for a moment after any 429. */
export const PAUSE_MARGIN_MS = 60;

const TOO_SLOW = new Refusal(503, 'platform_unavailable', 'The platform did not answer in time.');

/**
 * For a read inside `send`. Left to its own deadline it could outlast the gate's patience, which
 * would make `unknown` of a write that never left, or of one that is known to have landed.
 */
export async function readWhile<Value>(
  hasTime: () => boolean,
  read: Promise<Value>,
): Promise<Value | Refusal> {
  let timer: NodeJS.Timeout | undefined;
  const outOfTime = new Promise<Refusal>((resolve) => {
    timer = setInterval(() => hasTime() || resolve(TOO_SLOW), CHECK_EVERY_MS);
  });
  try {
    return await Promise.race([settle(read), outOfTime]);
  } finally {
    clearInterval(timer);
  }
}

/** Call it as `send` begins. It tells whether the gate is still waiting for the outcome. */
export function timeToReport({ timeoutMs }: SendLimits): () => boolean {
  const untilMs = performance.now() + SEND_WITHIN_MS + timeoutMs + GRACE_MS;
  return () => performance.now() < untilMs;
}

/**
 * For a later request of a write, which the gate cannot try again without repeating the earlier ones.
 * Only `retry`, which proves that nothing was applied, is repeated.
 */
export async function repeatIfTurnedAway<
  Result extends { readonly outcome: string; readonly retryAfterMs?: number },
>(limits: SendLimits, send: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    const result = await send();
    const { outcome, retryAfterMs = 0 } = result;
    const mayRepeat = outcome === 'retry' && retryAfterMs <= MAX_PAUSE_MS && tries < MAX_TRIES;
    if (!mayRepeat || !limits.maySend()) return result;
    await setTimeout(retryAfterMs + PAUSE_MARGIN_MS);
    if (!limits.maySend()) return result;
  }
}
