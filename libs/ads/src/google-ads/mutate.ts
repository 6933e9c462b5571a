import { z } from 'zod';
import { Refusal, RefusalError } from '#libs/kernel';
import type { BidsChange, Change } from '../port/change.js';
import type { Sent } from '../port/platform.js';
import type { Exchange } from '../transport/http-transport.js';
import { NO_ARCHIVE } from './campaign-search.js';
import { describeAnswer, readError } from './errors.js';

const resultsSchema = z.object({ results: z.array(z.object({ resourceName: z.string().min(1) })) });

/** One request, and so one transaction: `partialFailure` stays off. */
export interface Mutate {
  readonly collection: string;
  readonly field: string;
  readonly rows: readonly { readonly id: string; readonly value: string }[];
}

const notSupported = (message: string): RefusalError =>
  new RefusalError(new Refusal(422, 'change_not_supported', message));

function bidsMutate({ bids }: BidsChange): Mutate {
  const keywordCount = bids.filter(({ keywordId }) => keywordId).length;
  if (keywordCount > 0 && keywordCount < bids.length) {
    throw notSupported(
      'bids: on Google Ads one call changes either group bids or keyword bids. Make one call for each.',
    );
  }
  return {
    collection: keywordCount > 0 ? 'adGroupCriteria' : 'adGroups',
    field: 'cpcBidMicros',
    rows: bids.map(({ groupId, keywordId, micros }) => ({
      id: keywordId ? `${groupId}~${keywordId}` : groupId,
      value: micros,
    })),
  };
}

export function mutateFor(change: Change): Mutate {
  switch (change.kind) {
    case 'status': {
      if (change.status === 'archived') throw notSupported(NO_ARCHIVE);
      const value = change.status === 'active' ? 'ENABLED' : 'PAUSED';
      return { collection: 'campaigns', field: 'status', rows: [{ id: change.campaignId, value }] };
    }
    case 'budget':
      return {
        collection: 'campaignBudgets',
        field: change.period === 'lifetime' ? 'totalAmountMicros' : 'amountMicros',
        rows: [{ id: change.budgetId, value: change.micros }],
      };
    case 'bids':
      return bidsMutate(change);
  }
}

export const operationsOf = (customerId: string, { collection, field, rows }: Mutate): object[] =>
  rows.map(({ id, value }) => ({
    update: { resourceName: `customers/${customerId}/${collection}/${id}`, [field]: value },
    updateMask: field,
  }));

/** Google has no idempotency key, so whatever is not proven either way is `unknown`. */
export function outcomeOf(exchange: Exchange, mutate: Mutate): Sent {
  if (exchange.kind !== 'answered') {
    return exchange.kind === 'unsent'
      ? { outcome: 'retry', message: `Nothing was sent to Google Ads: ${exchange.cause}` }
      : {
          outcome: 'unknown',
          message: `The write was sent, but no reply came (${exchange.cause}).`,
        };
  }
  const { status, body, headers } = exchange;
  const results = resultsSchema.safeParse(body).data?.results;
  if (status === 200 && results?.length === mutate.rows.length) {
    return { outcome: 'applied', landed: { requestId: headers['request-id']?.toString() } };
  }
  const error = readError(exchange);
  const cause = describeAnswer(exchange);
  const refused = status >= 400 && status < 499;
  if (status === 401 || status === 429 || (refused && error?.code === 'CONCURRENT_MODIFICATION')) {
    const message = `Google Ads turned the write away for now (${cause}).`;
    return { outcome: 'retry', message, retryAfterMs: error?.retryAfterMs };
  }
  if (refused && error) {
    const message = `Google Ads refused the write (${cause}).`;
    return { outcome: 'failed', message, details: { code: error.code } };
  }
  return { outcome: 'unknown', message: `Google Ads did not confirm the write (${cause}).` };
}
