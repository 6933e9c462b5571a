import { z } from 'zod';
import { MINUTE_MS, type Refusal, RefusalError, SECOND_MS } from '#libs/kernel';
import type { Consent, Grant, RenewToken, TokenSet } from '../port/grant.js';
import type { Answer, HttpTransport } from '../transport/http-transport.js';
import { refusals } from './errors.js';

const SCOPE = 'https://www.googleapis.com/auth/adwords';
const DEAD_GRANT_ERRORS = ['invalid_grant', 'unauthorized_client', 'deleted_client'];

export const SANDBOX_CLIENT = { clientId: 'sandbox-client', clientSecret: 'sandbox-secret' };

const tokenSchema = z.object({
  access_token: z.string().min(1),
  expires_in: z.number(),
  refresh_token: z.string().optional(),
  // OAuth lets a server leave it out where all that was asked for was granted.
  scope: z.string().default(SCOPE),
});
const errorSchema = z.object({ error: z.string() });

function whyNoToken({ status, body }: Answer): Refusal {
  // An outage must never read as a dead grant, whatever its body says.
  const error = status < 429 ? (errorSchema.safeParse(body).data?.error ?? '') : '';
  if (DEAD_GRANT_ERRORS.includes(error)) return refusals.reconnectNeeded(error);
  if (error === 'invalid_client') {
    return refusals.accessDenied(`${error}: the OAuth client's id or secret is wrong`);
  }
  return refusals.unavailable(`HTTP ${status} on signing in`);
}

const mustReconnect = (cause: string): RefusalError =>
  new RefusalError(refusals.reconnectNeeded(cause));

async function requestToken(
  transport: HttpTransport,
  baseUrl: string | undefined,
  form: Record<string, string>,
): Promise<TokenSet> {
  const url = `${baseUrl ?? 'https://oauth2.googleapis.com'}/token`;
  const exchange = await transport.postForm(url, form);
  if (exchange.kind !== 'answered') throw new RefusalError(refusals.unavailable(exchange.cause));
  const token = tokenSchema.safeParse(exchange.body).data;
  if (!token) throw new RefusalError(whyNoToken(exchange));
  if (!token.scope.split(' ').includes(SCOPE)) {
    throw mustReconnect(`the user did not grant the scope ${SCOPE}`);
  }
  const refreshToken = token.refresh_token || form['refresh_token'];
  if (!refreshToken) throw mustReconnect('Google gave no refresh token, so access would end soon');
  const expiresAtMs = Date.now() + token.expires_in * SECOND_MS;
  return {
    accessToken: token.access_token,
    refreshToken,
    expiresAtMs,
    renewAtMs: expiresAtMs - MINUTE_MS,
  };
}

export const renewToken =
  (transport: HttpTransport, { baseUrl, credentials }: Grant): RenewToken =>
  async (stored) => {
    const refreshToken = stored?.refreshToken ?? credentials['refreshToken'];
    if (typeof refreshToken !== 'string') throw mustReconnect('there is no refresh token');
    return requestToken(transport, baseUrl, {
      grant_type: 'refresh_token',
      refresh_token: refreshToken,
      client_id: credentials.clientId ?? '',
      client_secret: credentials.clientSecret ?? '',
    });
  };

export const googleConsent = (transport: HttpTransport): Consent => ({
  url({ baseUrl = 'https://accounts.google.com', client, redirectUri, state, codeChallenge }) {
    const query = new URLSearchParams({
      client_id: client.clientId,
      redirect_uri: redirectUri,
      response_type: 'code',
      scope: SCOPE,
      access_type: 'offline',
      // Without it, a returning user yields no refresh token.
      prompt: 'consent',
      state,
      code_challenge: codeChallenge,
      code_challenge_method: 'S256',
    });
    return `${baseUrl}/o/oauth2/v2/auth?${query.toString()}`;
  },
  exchange: ({ baseUrl, client, redirectUri, code, codeVerifier }) =>
    requestToken(transport, baseUrl, {
      grant_type: 'authorization_code',
      code,
      client_id: client.clientId,
      client_secret: client.clientSecret,
      redirect_uri: redirectUri,
      code_verifier: codeVerifier,
    }),
});
