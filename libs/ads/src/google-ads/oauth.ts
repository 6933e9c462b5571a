import { z } from 'zod';
import { MINUTE_MS, RefusalError, SECOND_MS } from '#libs/kernel';
import type { Consent, Grant, RenewToken, TokenSet } from '../port/grant.js';
import type { HttpTransport } from '../transport/http-transport.js';
import { reconnectNeeded, unavailable } from './errors.js';

const SCOPE = 'https://www.googleapis.com/auth/adwords';

const tokenSchema = z.object({
  access_token: z.string().min(1),
  expires_in: z.number(),
  refresh_token: z.string().optional(),
});
const deadGrantSchema = z.object({
  error: z.enum(['invalid_grant', 'invalid_client', 'unauthorized_client', 'deleted_client']),
});

async function requestToken(
  transport: HttpTransport,
  baseUrl: string | undefined,
  form: Record<string, string>,
): Promise<TokenSet> {
  const url = `${baseUrl ?? 'https://oauth2.googleapis.com'}/token`;
  const exchange = await transport.postForm(url, form);
  if (exchange.kind !== 'answered') throw new RefusalError(unavailable(exchange.cause));
  const token = tokenSchema.safeParse(exchange.body).data;
  if (!token) {
    // An outage must never read as a dead grant.
    const dead = exchange.status < 500 && deadGrantSchema.safeParse(exchange.body).data;
    throw new RefusalError(
      dead ? reconnectNeeded(dead.error) : unavailable(`HTTP ${exchange.status} on signing in`),
    );
  }
  const expiresAtMs = Date.now() + token.expires_in * SECOND_MS;
  const refreshToken = token.refresh_token || form['refresh_token'];
  return {
    accessToken: token.access_token,
    refreshToken,
    expiresAtMs,
    renewAtMs: expiresAtMs - MINUTE_MS,
  };
}

export const renewToken =
  (transport: HttpTransport, { baseUrl, credentials }: Grant): RenewToken =>
  (stored) =>
    requestToken(transport, baseUrl, {
      grant_type: 'refresh_token',
      refresh_token: stored?.refreshToken ?? (credentials['refreshToken'] as string),
      client_id: credentials.clientId ?? '',
      client_secret: credentials.clientSecret ?? '',
    });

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
