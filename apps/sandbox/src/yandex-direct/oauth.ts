import { randomUUID } from 'node:crypto';
import { provesChallenge } from '../oauth.js';
import { Failure } from './protocol.js';
import { seedWorld } from './seed.js';
import type { World } from './world.js';

const CLIENT_ID = 'sandbox-client';
const CLIENT_SECRET = 'sandbox-secret';
const TOKEN_LIFE_SECONDS = 31_536_000;
const CODE_LIFE_MS = 600_000;
// Tokens name their user, so that a sandbox that has forgotten everything still accepts them.
const ISSUED = /^(y0|r0)_([\w-]+)\.[\w-]+$/;
const STANDING = /^sandbox-(.+)$/;

/** Yandex ID's errors are not Direct's: they come with HTTP 400. */
export class OAuthFailure extends Error {
  constructor(
    readonly error: string,
    description: string,
  ) {
    super(description);
  }
}

export const badToken = (): Failure => new Failure(53, 'Invalid OAuth token');

const mint = (kind: 'y0' | 'r0', user: string): string =>
  `${kind}_${Buffer.from(user).toString('base64url')}.${randomUUID()}`;

/** The header wins over the form. */
function clientOf(
  form: URLSearchParams,
  authorization = '',
): readonly (string | null | undefined)[] {
  const basic = /^Basic (.+)$/.exec(authorization)?.[1];
  if (basic) return Buffer.from(basic, 'base64').toString().split(':');
  return [form.get('client_id'), form.get('client_secret')];
}

/** `sandbox-NAME` always serves as either of NAME's tokens. An issued refresh token serves once. */
export class OAuth {
  private readonly consents = new Map<string, { query: URLSearchParams; untilMs: number }>();
  private readonly spent = new Set<string>();

  constructor(
    private readonly worlds: Map<string, World>,
    private readonly extraCampaigns?: number,
  ) {}

  /** The user agrees at once. Gives the address that the browser is sent back to. */
  authorize(query: URLSearchParams): string {
    if (query.get('client_id') !== CLIENT_ID)
      throw new OAuthFailure('invalid_client', 'Client not found');
    const callback = URL.parse(query.get('redirect_uri') ?? '');
    if (!callback || query.get('response_type') !== 'code') {
      throw new OAuthFailure('invalid_request', 'It needs redirect_uri and response_type=code');
    }
    const code = randomUUID();
    this.consents.set(code, { query, untilMs: Date.now() + CODE_LIFE_MS });
    callback.searchParams.set('code', code);
    callback.searchParams.set('state', query.get('state') ?? '');
    return callback.href;
  }

  token(form: URLSearchParams, authorization?: string): object {
    const [clientId, secret] = clientOf(form, authorization);
    const type = form.get('grant_type');
    const hasPkceInstead = !secret && type === 'authorization_code' && form.has('code_verifier');
    if (clientId !== CLIENT_ID || (secret !== CLIENT_SECRET && !hasPkceInstead)) {
      throw new OAuthFailure('invalid_client', 'Wrong client id or secret');
    }
    if (type !== 'authorization_code' && type !== 'refresh_token') {
      throw new OAuthFailure('unsupported_grant_type', 'Unknown grant_type');
    }
    const user = type === 'refresh_token' ? this.redeemRefreshToken(form) : this.redeemCode(form);
    return {
      token_type: 'bearer',
      access_token: mint('y0', user),
      expires_in: TOKEN_LIFE_SECONDS,
      refresh_token: mint('r0', user),
    };
  }

  worldOf(accessToken: string): World {
    const user = this.userOf(accessToken, 'y0');
    if (!user) throw badToken();
    const world = this.worlds.get(user) ?? seedWorld(user, this.extraCampaigns);
    this.worlds.set(user, world);
    return world;
  }

  expire(token: string): void {
    this.spent.add(token);
  }

  private userOf(token: string, kind: 'y0' | 'r0'): string | undefined {
    const [, issuedAs, name = ''] = ISSUED.exec(token) ?? [];
    if (issuedAs !== kind) return STANDING.exec(token)?.[1];
    return this.spent.has(token) ? undefined : Buffer.from(name, 'base64url').toString();
  }

  private redeemRefreshToken(form: URLSearchParams): string {
    const token = form.get('refresh_token') ?? '';
    const user = this.userOf(token, 'r0');
    if (!user) throw new OAuthFailure('invalid_grant', 'The refresh token is expired or unknown');
    this.expire(token);
    return user;
  }

  private redeemCode(form: URLSearchParams): string {
    const code = form.get('code') ?? '';
    const { query, untilMs = 0 } = this.consents.get(code) ?? {};
    this.consents.delete(code);
    if (!query || untilMs < Date.now())
      throw new OAuthFailure('bad_verification_code', 'Invalid code');
    if (!provesChallenge(query, form.get('code_verifier'))) {
      throw new OAuthFailure('invalid_grant', 'code_verifier does not match');
    }
    return query.get('login_hint') || randomUUID();
  }
}
