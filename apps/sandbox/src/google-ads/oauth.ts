import { randomBytes } from 'node:crypto';
import { provesChallenge } from '../oauth.js';
import { Failure } from './failure.js';
import { seedWorld } from './seed.js';
import type { World } from './world.js';

const CLIENT_ID = 'sandbox-client';
const CLIENT_SECRET = 'sandbox-secret';
const SCOPE = 'https://www.googleapis.com/auth/adwords';
const TOKEN_LIFE_SECONDS = 3_599;
// It names its user, so that a sandbox that has forgotten everything still accepts it.
const REFRESH_TOKEN = /^sandbox-(.+?)(?:~[\w-]+)?$/;

interface TokenReply {
  readonly status: number;
  readonly body: object;
}

export interface Session {
  readonly world: World;
  readonly refreshToken: string;
  expiresAtMs: number;
}

const randomText = (): string => randomBytes(18).toString('base64url');

const refusal = (status: number, error: string, description: string): TokenReply => ({
  status,
  body: { error, error_description: description },
});

export const tokenExpired = (): Failure =>
  new Failure(401, 'The OAuth token has expired.', {
    errorCode: { authenticationError: 'OAUTH_TOKEN_EXPIRED' },
  });

/** Each user has accounts that no other can reach. */
export class OAuth {
  private readonly sessions = new Map<string, Session>();
  private readonly consentsByCode = new Map<string, URLSearchParams>();
  private readonly returningUsers = new Set<string>();
  private readonly revoked = new Set<string>();

  constructor(
    readonly worlds: Map<string, World>,
    private readonly extraCampaigns?: number,
  ) {}

  /** The user agrees at once. Gives the address that the browser is sent back to. */
  consent(query: URLSearchParams): string {
    const back = URL.parse(query.get('redirect_uri') ?? '');
    if (query.get('client_id') !== CLIENT_ID) throw new Failure(401, 'invalid_client');
    if (!back || query.get('response_type') !== 'code') {
      throw new Failure(400, 'invalid_request: it needs redirect_uri and response_type=code.');
    }
    if (!query.get('scope')?.split(' ').includes(SCOPE)) throw new Failure(400, 'invalid_scope');
    const code = `4/${randomText()}`;
    this.consentsByCode.set(code, query);
    back.searchParams.set('code', code);
    const state = query.get('state');
    if (state !== null) back.searchParams.set('state', state);
    return back.href;
  }

  token(form: URLSearchParams): TokenReply {
    const grantType = form.get('grant_type');
    if (grantType !== 'refresh_token' && grantType !== 'authorization_code') {
      return refusal(400, 'unsupported_grant_type', 'Invalid grant_type.');
    }
    if (form.get('client_id') !== CLIENT_ID || form.get('client_secret') !== CLIENT_SECRET) {
      return refusal(401, 'invalid_client', 'The OAuth client was not found.');
    }
    if (grantType === 'authorization_code') return this.exchange(form);
    return this.signIn(form.get('refresh_token') ?? '', false);
  }

  revoke(form: URLSearchParams): TokenReply {
    const token = form.get('token') ?? '';
    const refreshToken = this.sessions.get(token)?.refreshToken ?? token;
    if (!REFRESH_TOKEN.test(refreshToken)) return refusal(400, 'invalid_token', 'Unknown token.');
    this.revoked.add(refreshToken);
    return { status: 200, body: {} };
  }

  authenticate(authorization = ''): Session {
    const session = this.sessions.get(/^Bearer (.+)$/.exec(authorization)?.[1] ?? '');
    if (!session || this.revoked.has(session.refreshToken)) {
      throw new Failure(401, 'Request had invalid authentication credentials.');
    }
    if (session.expiresAtMs <= Date.now()) throw tokenExpired();
    return session;
  }

  private exchange(form: URLSearchParams): TokenReply {
    const code = form.get('code') ?? '';
    const consent = this.consentsByCode.get(code);
    this.consentsByCode.delete(code);
    if (!consent) return refusal(400, 'invalid_grant', 'The code is unknown or was used.');
    if (form.get('redirect_uri') !== consent.get('redirect_uri')) {
      return refusal(400, 'redirect_uri_mismatch', 'Bad Request');
    }
    if (!provesChallenge(consent, form.get('code_verifier'))) {
      return refusal(400, 'invalid_grant', 'Invalid code verifier.');
    }
    const user = consent.get('login_hint') || randomText();
    const wasAsked = !this.returningUsers.has(user) || consent.get('prompt') === 'consent';
    this.returningUsers.add(user);
    const isOffline = wasAsked && consent.get('access_type') === 'offline';
    return this.signIn(`sandbox-${user}~${randomText()}`, isOffline);
  }

  private signIn(refreshToken: string, givesRefreshToken: boolean): TokenReply {
    const user = REFRESH_TOKEN.exec(refreshToken)?.[1];
    if (!user || this.revoked.has(refreshToken)) {
      return refusal(400, 'invalid_grant', 'Token has been expired or revoked.');
    }
    const world = this.worlds.get(user) ?? seedWorld(user, this.extraCampaigns);
    this.worlds.set(user, world);
    const accessToken = `ya29.${randomText()}`;
    const expiresAtMs = Date.now() + TOKEN_LIFE_SECONDS * 1_000;
    this.sessions.set(accessToken, { world, refreshToken, expiresAtMs });
    return {
      status: 200,
      body: {
        access_token: accessToken,
        expires_in: TOKEN_LIFE_SECONDS,
        refresh_token: givesRefreshToken ? refreshToken : undefined,
        scope: SCOPE,
        token_type: 'Bearer',
      },
    };
  }
}
