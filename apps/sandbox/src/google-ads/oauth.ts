import { randomBytes } from 'node:crypto';
import { Failure } from './failure.js';
import { seedWorld } from './seed.js';
import type { World } from './world.js';

const CLIENT_ID = 'sandbox-client';
const CLIENT_SECRET = 'sandbox-secret';
const REFRESH_TOKEN_PREFIX = 'sandbox-';
const TOKEN_LIFE_SECONDS = 3_599;

interface TokenReply {
  readonly status: number;
  readonly body: object;
}

export interface Session {
  readonly world: World;
  expiresAtMs: number;
}

const refusal = (status: number, error: string, description: string): TokenReply => ({
  status,
  body: { error, error_description: description },
});

export const tokenExpired = (): Failure =>
  new Failure(401, 'The OAuth token has expired.', {
    errorCode: { authenticationError: 'OAUTH_TOKEN_EXPIRED' },
  });

/** Each refresh token is one Google user, with accounts that no other token can reach. */
export class OAuth {
  private readonly sessions = new Map<string, Session>();

  constructor(readonly worlds: Map<string, World>) {}

  refresh(form: URLSearchParams): TokenReply {
    if (form.get('grant_type') !== 'refresh_token') {
      return refusal(400, 'unsupported_grant_type', 'Invalid grant_type.');
    }
    if (form.get('client_id') !== CLIENT_ID || form.get('client_secret') !== CLIENT_SECRET) {
      return refusal(401, 'invalid_client', 'The OAuth client was not found.');
    }
    const refreshToken = form.get('refresh_token');
    if (!refreshToken?.startsWith(REFRESH_TOKEN_PREFIX)) {
      return refusal(400, 'invalid_grant', 'Token has been expired or revoked.');
    }
    const world = this.worlds.get(refreshToken) ?? seedWorld(refreshToken);
    this.worlds.set(refreshToken, world);
    const accessToken = `ya29.${randomBytes(24).toString('base64url')}`;
    this.sessions.set(accessToken, { world, expiresAtMs: Date.now() + TOKEN_LIFE_SECONDS * 1_000 });
    return {
      status: 200,
      body: {
        access_token: accessToken,
        expires_in: TOKEN_LIFE_SECONDS,
        scope: 'https://www.googleapis.com/auth/adwords',
        token_type: 'Bearer',
      },
    };
  }

  authenticate(authorization = ''): Session {
    const session = this.sessions.get(/^Bearer (.+)$/.exec(authorization)?.[1] ?? '');
    if (!session) throw new Failure(401, 'Request had invalid authentication credentials.');
    if (session.expiresAtMs <= Date.now()) throw tokenExpired();
    return session;
  }
}
