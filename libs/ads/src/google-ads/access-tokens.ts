import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { digestOf, MINUTE_MS, RefusalError, SECOND_MS } from '#libs/kernel';
import type { HttpTransport } from '../transport/http-transport.js';
import type { Endpoints } from './endpoints.js';
import { reconnectNeeded, unavailable } from './errors.js';

const MAX_TOKENS = 10_000;
const REFRESH_TIMEOUT_MS = 8 * SECOND_MS;
const EXPIRY_MARGIN_MS = MINUTE_MS;

const tokenSchema = z.object({ access_token: z.string().min(1), expires_in: z.number() });
const deadGrantSchema = z.object({
  error: z.enum(['invalid_grant', 'invalid_client', 'unauthorized_client', 'deleted_client']),
});

const keyOf = ({ tokenUrl, credentials }: Endpoints): string => digestOf({ tokenUrl, credentials });

/** Access tokens live in memory only. Calls that need the same one share one refresh. */
export class AccessTokens {
  private readonly cache = new LRUCache<string, string, Endpoints>({
    max: MAX_TOKENS,
    fetchMethod: async (_key, _stale, { context, options }) => {
      const token = await this.refresh(context);
      options.ttl = Math.max(1, Math.floor(token.expires_in * SECOND_MS - EXPIRY_MARGIN_MS));
      return token.access_token;
    },
  });

  constructor(private readonly transport: HttpTransport) {}

  get(endpoints: Endpoints): Promise<string> {
    return this.cache.forceFetch(keyOf(endpoints), { context: endpoints });
  }

  /** Keeps a newer token that another call has fetched meanwhile. */
  discard(endpoints: Endpoints, token: string): void {
    const key = keyOf(endpoints);
    if (this.cache.peek(key) === token) this.cache.delete(key);
  }

  private async refresh({
    tokenUrl,
    credentials,
  }: Endpoints): Promise<z.infer<typeof tokenSchema>> {
    const form = new URLSearchParams({
      grant_type: 'refresh_token',
      refresh_token: credentials.refreshToken,
      client_id: credentials.clientId,
      client_secret: credentials.clientSecret,
    });
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const exchange = await this.transport.read(
      { url: tokenUrl, method: 'POST', headers, body: form.toString() },
      AbortSignal.timeout(REFRESH_TIMEOUT_MS),
    );
    if (exchange.kind !== 'answered') throw new RefusalError(unavailable(exchange.cause));
    const token = tokenSchema.safeParse(exchange.body).data;
    if (token) return token;
    // An outage must never read as a dead grant.
    const dead = exchange.status < 500 && deadGrantSchema.safeParse(exchange.body).data;
    throw new RefusalError(
      dead ? reconnectNeeded(dead.error) : unavailable(`HTTP ${exchange.status} on signing in`),
    );
  }
}
