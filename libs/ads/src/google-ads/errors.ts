import { z } from 'zod';
import { Refusal, SECOND_MS } from '#libs/kernel';
import type { Answer } from '../transport/http-transport.js';

const MAX_MESSAGE_LENGTH = 500;
const USUAL_WAIT_SECONDS = 30;

const errorBodySchema = z.object({
  error: z.object({
    status: z.string().default('UNKNOWN'),
    message: z.string().default(''),
    details: z.array(z.unknown()).default([]),
  }),
});

const adsFailureSchema = z.object({
  '@type': z.string().endsWith('GoogleAdsFailure'),
  errors: z.array(
    z.object({
      errorCode: z.record(z.string(), z.string()),
      message: z.string().default(''),
      location: z
        .object({
          fieldPathElements: z.array(z.object({ index: z.number().optional() })).default([]),
        })
        .optional(),
      details: z
        .object({ quotaErrorDetails: z.object({ retryDelay: z.string().optional() }).optional() })
        .optional(),
    }),
  ),
});

export interface GoogleError {
  readonly code: string;
  readonly message: string;
  /** Which operation of a mutate was refused. */
  readonly operationIndex?: number;
  readonly retryAfterMs?: number;
}

/** Undefined where the body is not Google's, such as a proxy's error page. */
export function readError({ body }: Answer): GoogleError | undefined {
  const error = errorBodySchema.safeParse(body).data?.error;
  if (!error) return undefined;
  const [first] = error.details.flatMap(
    (detail) => adsFailureSchema.safeParse(detail).data?.errors ?? [],
  );
  const delaySeconds = Number.parseFloat(first?.details?.quotaErrorDetails?.retryDelay ?? '');
  return {
    code: Object.values(first?.errorCode ?? {})[0] ?? error.status,
    message: (first ?? error).message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed(),
    operationIndex: first?.location?.fieldPathElements[0]?.index,
    retryAfterMs: delaySeconds >= 0 ? Math.ceil(delaySeconds * SECOND_MS) : undefined,
  };
}

/** Google's support asks for the request id. */
export function describeAnswer(answer: Answer): string {
  const error = readError(answer);
  const requestId = answer.headers['request-id'];
  const what = error ? `${error.code}: ${error.message}` : `HTTP ${answer.status}`;
  return requestId ? `${what} [request ${String(requestId)}]` : what;
}

export const unavailable = (cause: string): Refusal =>
  new Refusal(
    503,
    'platform_unavailable',
    `Google Ads is not answering (${cause}). Try again in a minute.`,
  );

export const unreadable = (cause: string): Refusal =>
  new Refusal(
    502,
    'platform_reply_unreadable',
    `Google Ads sent a reply that cannot be read (${cause}). Try again, and if it lasts ask the ` +
      "server's operator to check the Google Ads API version and address.",
  );

export const reconnectNeeded = (cause: string): Refusal =>
  new Refusal(
    409,
    'reconnect_needed',
    `Google does not accept these credentials (${cause}). A person must connect the account with new ones.`,
  );

/** Why a read or a rehearsal failed. 429 and 5xx mean that it may work later. */
export function refusalFor(answer: Answer): Refusal {
  const { status } = answer;
  const error = readError(answer);
  const cause = describeAnswer(answer);
  if (status === 429) {
    const seconds = Math.ceil((error?.retryAfterMs ?? USUAL_WAIT_SECONDS * SECOND_MS) / SECOND_MS);
    const message = `Google Ads is limiting requests (${cause}). Try again in ${seconds} s.`;
    return new Refusal(429, 'platform_rate_limited', message, seconds);
  }
  if (status >= 499 || error?.code === 'CONCURRENT_MODIFICATION') return unavailable(cause);
  if (!error) return unreadable(cause);
  if (error.code === 'UNSUPPORTED_VERSION') {
    return new Refusal(
      502,
      'platform_version_retired',
      `Google has retired the API version that this server uses (${cause}). Ask the server's ` +
        'operator to raise GOOGLE_ADS_API_VERSION.',
    );
  }
  if (status === 401) return reconnectNeeded(cause);
  if (status === 403) {
    const message = `Google Ads denied access (${cause}). A person must check the account's status and the connected user's rights.`;
    return new Refusal(409, 'platform_access_denied', message);
  }
  return new Refusal(422, 'platform_refused', `Google Ads refuses this (${cause}).`);
}
