import { z } from 'zod';
import { MINUTE_MS, orThrow, type Refusal, RefusalError, SECOND_MS } from '#libs/kernel';
import {
  type Consent,
  type Grant,
  MAIN_SLOT,
  type RenewToken,
  secretSchema,
  type TokenSet,
} from '../port/grant.js';
import { settle } from '../port/settle.js';
import type { Answer, HttpTransport } from '../transport/http-transport.js';
import { codeOf, refusals } from './errors.js';
import { waitMs } from './rate-limits.js';

export const HOST = 'https://ads.vk.com';
// VK keeps those that fit the user: an advertiser, an agency or a manager.
const SCOPES = 'read_ads,create_ads,read_payments,read_clients,read_manager_clients';
const RENEW_EARLY_MS = 10 * MINUTE_MS;
const GONE_CODES = ['invalid_grant', 'invalid_token'];
const DEAD_GRANT_CODES = [...GONE_CODES, 'revoked_token', 'invalid_client'];
const NO_FREE_SLOT =
  'token_limit_exceeded: these keys already hold five tokens for this account. VK Ads frees one ' +
  "after a month without use; its token/delete.json frees all five, other software's included";

export const credentialsSchema = z.strictObject({
  clientId: secretSchema,
  clientSecret: secretSchema,
  // A consent leaves the client alone, and that may be the operator's. Without this mark such a
  // connection could be issued a token for the account that owns the keys.
  grantType: z.literal('client_credentials').default('client_credentials'),
});

const tokenSchema = z.object({
  access_token: z.string().min(1),
  expires_in: z.coerce.number().positive(),
  refresh_token: z.string().nullish(),
});

type Form = Record<string, string>;

/** Gives the answer where it holds no token. */
async function requestToken(
  transport: HttpTransport,
  baseUrl: string | undefined,
  form: Form,
): Promise<TokenSet | Answer> {
  const exchange = await transport.postForm(`${baseUrl ?? HOST}/api/v2/oauth2/token.json`, form);
  if (exchange.kind !== 'answered') throw new RefusalError(refusals.unavailable(exchange.cause));
  const token = tokenSchema.safeParse(exchange.body).data;
  if (!token) return exchange;
  const lifeMs = token.expires_in * SECOND_MS;
  return {
    accessToken: token.access_token,
    refreshToken: token.refresh_token || form['refresh_token'],
    expiresAtMs: Date.now() + lifeMs,
    renewAtMs: Date.now() + lifeMs - Math.min(RENEW_EARLY_MS, lifeMs / 2),
  };
}

const isGone = (reply: TokenSet | Answer): boolean =>
  'status' in reply && reply.status < 500 && GONE_CODES.includes(codeOf(reply) ?? '');

/** Names only the code, since a description may quote what was sent. */
function whyNoToken(answer: Answer): Refusal {
  const { status } = answer;
  const code = codeOf(answer);
  if (status === 429) return refusals.rateLimited('on signing in', waitMs(answer));
  // An outage must never read as a dead grant.
  if (status < 400 || status >= 500 || code === undefined) {
    return refusals.unavailable(`HTTP ${status} on signing in`);
  }
  if (DEAD_GRANT_CODES.includes(code)) return refusals.reconnectNeeded(code);
  return refusals.accessDenied(code === 'token_limit_exceeded' ? NO_FREE_SLOT : code.slice(0, 80));
}

const tokenOrThrow = (reply: TokenSet | Answer): TokenSet =>
  orThrow('accessToken' in reply ? reply : whyNoToken(reply));

/** Every grant but a refresh takes one of a user's five slots, so each slot is issued once. */
export class Tokens {
  constructor(
    private readonly transport: HttpTransport,
    private readonly grant: Grant,
  ) {}

  readonly renewMain: RenewToken = async (stored) => {
    const refreshed = stored?.refreshToken && (await this.refresh(stored.refreshToken));
    // An agency's own token is seldom used, so VK may have deleted it. Keys can get another.
    if (refreshed && !(this.ownsKeys && isGone(refreshed))) return tokenOrThrow(refreshed);
    if (!this.ownsKeys) throw new RefusalError(refusals.reconnectNeeded('no token is stored'));
    return tokenOrThrow(await this.request({ grant_type: 'client_credentials' }));
  };

  renewClient(clientId: string): RenewToken {
    return async (stored) => {
      const refreshed = stored?.refreshToken && (await this.refresh(stored.refreshToken));
      // VK deletes a token after a month without use. That frees its slot for a new one.
      if (!refreshed || isGone(refreshed)) return this.issueForClient(clientId);
      // The agency's own token would go the same way, and no further client could be reached.
      if (!this.ownsKeys && 'accessToken' in refreshed) await settle(this.mainToken());
      return tokenOrThrow(refreshed);
    };
  }

  private get ownsKeys(): boolean {
    return this.grant.credentials['grantType'] === 'client_credentials';
  }

  private mainToken(): Promise<string> {
    return this.grant.tokens.get(MAIN_SLOT, this.renewMain);
  }

  private async issueForClient(clientId: string): Promise<TokenSet> {
    const form = { grant_type: 'agency_client_credentials', agency_client_id: clientId };
    if (this.ownsKeys) return tokenOrThrow(await this.request(form));
    const agencyToken = await this.mainToken();
    const reply = await this.request({ ...form, access_token: agencyToken });
    if ('accessToken' in reply || reply.status !== 401) return tokenOrThrow(reply);
    this.grant.tokens.refused(MAIN_SLOT, agencyToken);
    return tokenOrThrow(await this.request({ ...form, access_token: await this.mainToken() }));
  }

  private refresh(refreshToken: string): Promise<TokenSet | Answer> {
    return this.request({ grant_type: 'refresh_token', refresh_token: refreshToken });
  }

  private request(form: Form): Promise<TokenSet | Answer> {
    const { clientId = '', clientSecret = '' } = this.grant.credentials;
    return requestToken(this.transport, this.grant.baseUrl, {
      ...form,
      client_id: clientId,
      client_secret: clientSecret,
    });
  }
}

/** VK documents no PKCE, and no secret or redirect address in the exchange. */
export const vkConsent = (transport: HttpTransport): Consent => ({
  url({ baseUrl = HOST, client, redirectUri, state }) {
    const query = new URLSearchParams({
      action: 'oauth2',
      response_type: 'code',
      client_id: client.clientId,
      state,
      scope: SCOPES,
      redirect_uri: redirectUri,
    });
    return `${baseUrl}/hq/settings/access?${query.toString()}`;
  },
  async exchange({ baseUrl, client, code }) {
    const form = { grant_type: 'authorization_code', code, client_id: client.clientId };
    return tokenOrThrow(await requestToken(transport, baseUrl, form));
  },
});
