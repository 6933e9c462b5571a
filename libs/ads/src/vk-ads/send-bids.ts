import { setTimeout } from 'node:timers/promises';
import { SECOND_MS } from '#libs/kernel';
import type { BidsChange } from '../port/change.js';
import type { SendLimits, Sent } from '../port/platform.js';
import { type Posted, requestIdOf, type VkApi } from './api.js';
import { edit } from './edits.js';
import { restMs } from './rate-limits.js';
import { toAmount } from './wire.js';

// After this many rows with no known outcome VK is taken to be down, and the rest are kept back.
const MAX_UNKNOWN_ROWS = 3;
// Enough for a limit per second. An hourly one outlasts the time to send.
const MAX_PAUSE_MS = 2 * SECOND_MS;
// Clocks differ a little, and the wire holds a method back for a moment after any 429.
const PAUSE_MARGIN_MS = 60;

function pauseAfterMs(posted: Posted | undefined): number {
  if (posted?.outcome === 'applied') return restMs(posted.answer);
  return (posted?.outcome === 'retry' && posted.retryAfterMs) || 0;
}

/** Waits for the next row's turn, or says why no more rows may go. */
async function whyStop(done: readonly Posted[], limits: SendLimits): Promise<string | undefined> {
  if (done.filter(({ outcome }) => outcome === 'unknown').length >= MAX_UNKNOWN_ROWS) {
    return 'VK Ads had stopped answering';
  }
  const pauseMs = pauseAfterMs(done.at(-1));
  if (pauseMs > MAX_PAUSE_MS) return "the account's request limit was used up";
  if (pauseMs > 0) await setTimeout(pauseMs + PAUSE_MARGIN_MS);
  return limits.maySend() ? undefined : 'the time to send had passed';
}

function summarize(rows: readonly Posted[]): Sent {
  const problems = rows.flatMap((row, index) =>
    row.outcome === 'applied' ? [] : [{ index, message: row.message }],
  );
  const applied = rows.filter((row) => row.outcome === 'applied');
  const unknown = rows.filter((row) => row.outcome === 'unknown');
  if (unknown[0]) {
    const counts = `Of ${rows.length} bids, ${applied.length} landed and ${unknown.length} may have.`;
    return { outcome: 'unknown', message: `${counts} ${unknown[0].message}` };
  }
  if (!applied[0]) {
    const message = `No bid was changed. ${problems[0]?.message}`;
    return { outcome: 'failed', message, details: { failedRows: problems } };
  }
  const requestId = requestIdOf(applied[0].answer);
  return {
    outcome: 'applied',
    landed: { requestId, ...(problems.length > 0 && { failedRows: problems }) },
  };
}

/** One request for each row, in order. No row is sent twice, whatever became of it. */
export async function sendBids(
  api: VkApi,
  { campaignId, bids }: BidsChange,
  limits: SendLimits,
): Promise<Sent> {
  const rows: Posted[] = [];
  let stopped: string | undefined;
  for (const { micros, ...target } of bids) {
    if (rows.length > 0) stopped ??= await whyStop(rows, limits);
    const posted: Posted = stopped
      ? { outcome: 'failed', message: `It was not sent, since ${stopped}.` }
      : await edit(api, { campaignId, ...target }, { max_price: toAmount(micros) }, limits);
    // Until one row has been taken, the whole change can still be tried later.
    if (rows.length === 0 && posted.outcome === 'retry') return posted;
    rows.push(posted);
  }
  return summarize(rows);
}
