import { hash, timingSafeEqual } from 'node:crypto';
import { Agent, type Dispatcher, request } from 'undici';
import { isNestedTooDeep, isRecord, Refusal } from '#libs/kernel';
import { ChannelError, SEND_TIMEOUT_MS } from '../channels/adapter.js';

const MAX_REPLY_BYTES = 8 * 1024 * 1024;
// Unlike `fetch`, it unpacks nothing and follows no redirect.
const dispatcher = new Agent({ maxResponseSize: MAX_REPLY_BYTES });

export const UNVERIFIED = new Refusal(
  401,
  'unverified_request',
  "The request is not signed with this channel's secret, or is too old.",
);

export const isSameSecret = (given: unknown, wanted: string): boolean =>
  typeof given === 'string' &&
  timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', wanted, 'buffer'));

export interface CallOptions {
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
}

/** The URL is the operator's setting, not a tenant's. It may hold a token, so no error repeats it. */
export async function postJson(
  service: string,
  url: string,
  body: object,
  { signal, timeoutMs = SEND_TIMEOUT_MS, token }: CallOptions & { token?: string },
): Promise<{ response: Dispatcher.ResponseData; reply: Record<string, unknown> }> {
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const timer = setTimeout(end, timeoutMs);
  signal?.addEventListener('abort', end);
  try {
    signal?.throwIfAborted();
    const response = await request(url, {
      dispatcher,
      method: 'POST',
      headers: {
        'content-type': 'application/json; charset=utf-8',
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify(body),
      signal: ending.signal,
    });
    const reply: unknown = await response.body.json().catch(() => undefined);
    if (isRecord(reply) && !isNestedTooDeep(reply)) return { response, reply };
    if (response.statusCode !== 200) return { response, reply: {} };
    throw new ChannelError(`${service}'s reply is too large, or is not its API's.`);
  } catch (error) {
    if (error instanceof ChannelError) throw error;
    throw new ChannelError(`${service} could not be reached, or did not answer in time.`);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
  }
}
