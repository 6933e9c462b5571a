import { z } from 'zod';
import { DAY_MS, type Refusal, RefusalError, SECOND_MS } from '#libs/kernel';
import type { Consent, Grant, RenewToken, TokenSet } from '../port/grant.js';
import type { Answer, HttpTransport } from '../transport/http-transport.js';
import { refusals } from './errors.js';
import type { YandexCredentials } from './settings.js';

const HOST = 'https://oauth.yandex.ru';
const SCOPE = 'direct:api';
// The refresh token dies with the access token, so Yandex advises renewing every three months.
const RENEW_AFTER_MS = 90 * DAY_MS;
const USUAL_LIFE_MS = 365 * DAY_MS;
const DEAD_GRANT_ERRORS = ['invalid_grant', 'bad_verification_code'];
const BAD_CLIENT_ERRORS = ['invalid_client', 'unauthorized_client'];

const replySchema = z.object({
  access_token: z.string().min(1),
  expires_in: z.number().positive().optional(),
  refresh_token: z.string().optional(),
  // It comes only where fewer rights were granted than asked for.
  scope: z.string().default(SCOPE),
});

function whyNoToken({ status, body }: Answer): Refusal {
  const { error = '' } =
    (status < 429 && z.object({ error: z.string() }).safeParse(body).data) || {};
  if (DEAD_GRANT_ERRORS.includes(error)) return refusals.reconnectNeeded(error);
  return BAD_CLIENT_ERRORS.includes(error)
    ? refusals.accessDenied(`${error}: Yandex ID does not accept the app, or its id and secret`)
    : refusals.unavailable(`HTTP ${status} from Yandex ID`);
}

function lasting(lifeMs: number): Pick<TokenSet, 'renewAtMs' | 'expiresAtMs'> {
  const nowMs = Date.now();
  return { renewAtMs: nowMs + Math.min(RENEW_AFTER_MS, lifeMs / 2), expiresAtMs: nowMs + lifeMs };
}

async function redeem(
  transport: HttpTransport,
  host: string,
  { clientId = '', clientSecret = '' }: YandexCredentials,
  proof: Record<string, string>,
): Promise<TokenSet> {
  const form = { ...proof, client_id: clientId, client_secret: clientSecret };
  const answer = await transport.postForm(`${host}/token`, form);
  if (answer.kind !== 'answered') throw new RefusalError(refusals.unavailable(answer.cause));
  const { data: reply } = replySchema.safeParse(answer.body);
  if (!reply) throw new RefusalError(whyNoToken(answer));
  if (!reply.scope.split(' ').includes(SCOPE)) {
    throw new RefusalError(refusals.reconnectNeeded(`the right ${SCOPE} was not granted`));
  }
  return {
    accessToken: reply.access_token,
    refreshToken: reply.refresh_token || proof['refresh_token'],
    ...lasting(reply.expires_in ? reply.expires_in * SECOND_MS : USUAL_LIFE_MS),
  };
}

/** Each refresh replaces the refresh token, so the one in the credentials serves only the first. */
export function renewToken(
  transport: HttpTransport,
  { baseUrl = HOST, ...grant }: Grant,
): RenewToken {
  const credentials = grant.credentials as YandexCredentials;
  return async (stored) => {
    const refreshToken = stored?.refreshToken ?? credentials.refreshToken;
    if (refreshToken) {
      return redeem(transport, baseUrl, credentials, {
        grant_type: 'refresh_token',
        refresh_token: refreshToken,
      });
    }
    // A bare token is offered again even after error 53, which may have been about one login only.
    const accessToken = stored?.accessToken ?? credentials.accessToken;
    if (accessToken) return { accessToken, ...lasting(USUAL_LIFE_MS) };
    throw new RefusalError(refusals.reconnectNeeded('no token is stored'));
  };
}

export const yandexConsent = (transport: HttpTransport): Consent => ({
  url({ baseUrl = HOST, client, redirectUri, state, codeChallenge }) {
    const query = new URLSearchParams({
      response_type: 'code',
      client_id: client.clientId,
      redirect_uri: redirectUri,
      scope: SCOPE,
      state,
      code_challenge: codeChallenge,
      code_challenge_method: 'S256',
      // Without it, a user with several logins is never asked which to connect.
      force_confirm: 'yes',
    });
    return `${baseUrl}/authorize?${query.toString()}`;
  },
  exchange: ({ baseUrl = HOST, client, code, codeVerifier }) =>
    redeem(transport, baseUrl, client, {
      grant_type: 'authorization_code',
      code,
      code_verifier: codeVerifier,
    }),
});
