import { setTimeout } from 'node:timers/promises';
import { Refusal } from '#libs/kernel';
import type { BidsChange } from '../port/change.js';
import type { SendLimits, Sent } from '../port/platform.js';
import {
  MAX_PAUSE_MS,
  PAUSE_MARGIN_MS,
  readWhile,
  repeatIfTurnedAway,
  timeToReport,
} from '../transport/send-window.js';
import { type Posted, requestIdOf, type VkApi } from './api.js';
import { edit } from './edits.js';
import { restMs } from './rate-limits.js';
import { showsBids } from './read-back.js';
import { toAmount } from './wire.js';

// After this many rows with no known outcome VK is taken to be down, and the rest are kept back.
const MAX_UNKNOWN_ROWS = 3;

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
  if (pauseMs > 0 && limits.maySend()) await setTimeout(pauseMs + PAUSE_MARGIN_MS);
  return limits.maySend() ? undefined : 'the time to send had passed';
}

/** A later read-back cannot tell a row that never left from one that may yet land. This one can. */
async function showsLostRows(
  api: VkApi,
  change: BidsChange,
  rows: readonly Posted[],
  hasTime: () => boolean,
): Promise<boolean> {
  const bids = change.bids.filter((_bid, index) => rows[index]?.outcome === 'unknown');
  const shown = await readWhile(hasTime, showsBids(api, { ...change, bids }));
  return shown !== undefined && !(shown instanceof Refusal) && !shown.failedRows;
}

/** One request for each row, in order. Only a row that is proven not applied is sent again. */
export async function sendBids(api: VkApi, change: BidsChange, limits: SendLimits): Promise<Sent> {
  const { campaignId, bids } = change;
  const hasTime = timeToReport(limits);
  const rows: Posted[] = [];
  let stopped: string | undefined;
  for (const { micros, ...target } of bids) {
    const send = (): Promise<Posted> =>
      edit(api, { campaignId, ...target }, { max_price: toAmount(micros) }, limits);
    if (rows.length === 0) {
      const posted = await send();
      // Until one row has been taken, the whole change can still be tried later.
      if (posted.outcome === 'retry') return posted;
      rows.push(posted);
      continue;
    }
    stopped ??= await whyStop(rows, limits);
    rows.push(
      stopped
        ? { outcome: 'failed', message: `It was not sent, since ${stopped}.` }
        : await repeatIfTurnedAway(limits, send),
    );
  }

  const failedRows = rows.flatMap((row, index) =>
    row.outcome === 'failed' || row.outcome === 'retry' ? [{ index, message: row.message }] : [],
  );
  const applied = rows.filter((row) => row.outcome === 'applied');
  const lost = rows.filter((row) => row.outcome === 'unknown');
  // With no failed row, the gate's own read-back settles it.
  if (lost[0] && !(failedRows[0] && (await showsLostRows(api, change, rows, hasTime)))) {
    const counts = `Of ${rows.length} bids, ${applied.length} landed and ${lost.length} may have`;
    const rest = failedRows[0] ? `; ${failedRows.length} were refused or never sent` : '';
    const first = `bids.${rows.indexOf(lost[0])}: ${lost[0].message}`;
    return { outcome: 'unknown', message: `${counts}${rest}. ${first}` };
  }
  if (failedRows.length === rows.length) {
    const message = `No bid was changed. ${failedRows[0]?.message}`;
    return { outcome: 'failed', message, details: { failedRows } };
  }
  return {
    outcome: 'applied',
    landed: {
      ...(applied[0] && { requestId: requestIdOf(applied[0].answer) }),
      ...(failedRows[0] && { failedRows }),
    },
  };
}
