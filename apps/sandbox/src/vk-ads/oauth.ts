import { randomBytes, randomUUID } from 'node:crypto';
import type { EmulatorContext } from '../emulator.js';
import { Failure, oauthFailure, unauthorized } from './failure.js';
import { seedWorld } from './seed.js';
import { type Token, type User, usersOf, type World } from './world.js';

const APP_PREFIX = 'sandbox-';
const APP_SECRET = 'sandbox-secret';
const SLOTS = 5;
const TOKEN_LIFE_SECONDS = 86_400;
const CODE_LIFE_MS = 3_600_000;
const UNUSED_LIFE_MS = 30 * 86_400_000;

export interface Session {
  readonly world: World;
  readonly token: Token;
}

export const tokenExpired = (): Failure => unauthorized('expired_token', 'Access token is expired');

const badClient = (): Failure =>
  unauthorized('invalid_client', 'Invalid client id or secret provided');
const badGrant = (description: string): Failure => oauthFailure(400, 'invalid_grant', description);

/** A token names its world, app and user, so a sandbox that lost its state can still refresh it. */
const mint = (...names: string[]): string =>
  [...names.map((name) => Buffer.from(name)), randomBytes(18)]
    .map((part) => part.toString('base64url'))
    .join('.');
const namesIn = (token: string): string[] =>
  token.split('.').map((part) => Buffer.from(part, 'base64url').toString());

const isAlive = (token: Token): boolean =>
  !token.isDeleted && Date.now() - token.usedAtMs < UNUSED_LIFE_MS;

function appOf(form: URLSearchParams, { needsSecret = true } = {}): string {
  const appId = form.get('client_id') ?? '';
  const secret = form.get('client_secret') ?? (needsSecret ? '' : APP_SECRET);
  if (!appId.startsWith(APP_PREFIX) || secret !== APP_SECRET) throw badClient();
  return appId;
}

/** The keys `sandbox-NAME` belong to the user NAME. */
export class OAuth {
  private readonly codes = new Map<string, { name: string; appId: string; untilMs: number }>();

  constructor(
    private readonly worlds: Map<string, World>,
    private readonly context: EmulatorContext,
  ) {}

  /** Where the consent page sends the browser back to. */
  consent(query: URLSearchParams): string {
    const appId = appOf(query, { needsSecret: false });
    const redirectUri = query.get('redirect_uri') ?? '';
    const isCodeFlow = query.get('action') === 'oauth2' && query.get('response_type') === 'code';
    if (!isCodeFlow || !/^https?:/.test(redirectUri) || !URL.canParse(redirectUri)) {
      const description = 'Needs action=oauth2, response_type=code and a redirect_uri';
      throw oauthFailure(400, 'invalid_request', description);
    }
    const name = query.get('login_hint') || randomUUID();
    const code = randomUUID();
    this.codes.set(code, { name, appId, untilMs: Date.now() + CODE_LIFE_MS });
    const back = new URL(redirectUri);
    back.searchParams.set('code', code);
    back.searchParams.set('state', query.get('state') ?? '');
    back.searchParams.set('user_id', String(this.world(name).owner.id));
    return back.href;
  }

  grant(form: URLSearchParams): object {
    const type = form.get('grant_type');
    const appId = appOf(form, { needsSecret: type !== 'authorization_code' });
    const { world, token } = this.sessionFor(type, appId, form);
    // The old value stops working at once.
    token.accessToken = mint(world.name);
    token.usedAtMs = Date.now();
    token.expiresAtMs = Date.now() + TOKEN_LIFE_SECONDS * 1_000;
    this.context.memory.save();
    const values = { access_token: token.accessToken, refresh_token: token.refreshToken };
    // VK's own samples differ in just this way.
    if (type === 'refresh_token') {
      return { ...values, token_type: 'bearer', scope: '', expires_in: `${TOKEN_LIFE_SECONDS}` };
    }
    return {
      ...values,
      token_type: 'Bearer',
      scope: [],
      expires_in: TOKEN_LIFE_SECONDS,
      tokens_left: SLOTS - this.slotsOf(world, token.user, appId).length,
    };
  }

  /** Deletes all of one user's tokens for the app, whoever holds them. */
  deleteTokens(form: URLSearchParams): void {
    const appId = appOf(form);
    const userId = form.get('user_id') ?? form.get('username')?.replace(/^user/, '');
    const keyOwner = this.world(appId.slice(APP_PREFIX.length)).owner;
    for (const token of [...this.worlds.values()].flatMap(({ tokens }) => tokens)) {
      if (token.appId === appId && token.user.id === Number(userId ?? keyOwner.id)) {
        token.isDeleted = true;
      }
    }
    this.context.memory.save();
  }

  authenticate(accessToken: string): Session {
    const world = this.worlds.get(namesIn(accessToken)[0] ?? '');
    const token = world?.tokens.find((each) => each.accessToken === accessToken && isAlive(each));
    if (!world || !token) throw unauthorized('invalid_token', 'Unknown access token');
    if (token.expiresAtMs <= Date.now()) throw tokenExpired();
    if (token.user.status !== 'active') throw unauthorized('invalid_user', 'User is blocked');
    token.usedAtMs = Date.now();
    return { world, token };
  }

  private sessionFor(type: string | null, appId: string, form: URLSearchParams): Session {
    if (type === 'refresh_token') return this.refreshed(appId, form.get('refresh_token') ?? '');
    if (type === 'authorization_code') {
      const code = form.get('code') ?? '';
      const issued = this.codes.get(code);
      if (issued?.appId !== appId || issued.untilMs <= Date.now()) throw badGrant('Unknown code');
      this.codes.delete(code);
      const world = this.world(issued.name);
      return this.takeSlot(world, world.owner, appId);
    }
    if (type !== 'client_credentials' && type !== 'agency_client_credentials') {
      throw oauthFailure(400, 'unsupported_grant_type', 'Unsupported grant type');
    }
    const agencyToken = type === 'agency_client_credentials' && form.get('access_token');
    const world = agencyToken
      ? this.authenticate(agencyToken).world
      : this.world(appId.slice(APP_PREFIX.length));
    if (type === 'client_credentials') return this.takeSlot(world, world.owner, appId);
    const client = world.clients.find(
      ({ id }) =>
        String(id) === form.get('agency_client_id') ||
        `user${id}` === form.get('agency_client_name'),
    );
    if (!client) throw oauthFailure(400, 'invalid_request', 'Unknown agency client');
    return this.takeSlot(world, client, appId);
  }

  private refreshed(appId: string, refreshToken: string): Session {
    const [name = '', issuedTo, userId] = namesIn(refreshToken);
    if (issuedTo !== appId) throw badGrant('Unknown refresh token');
    const world = this.world(name);
    const token = world.tokens.find((each) => each.refreshToken === refreshToken);
    if (token && isAlive(token)) return { world, token };
    const user = usersOf(world).find(({ id }) => String(id) === userId);
    if (token || !user) throw badGrant('Unknown refresh token');
    return this.takeSlot(world, user, appId, refreshToken);
  }

  private takeSlot(
    world: World,
    user: User,
    appId: string,
    refreshToken = mint(world.name, appId, String(user.id)),
  ): Session {
    if (this.slotsOf(world, user, appId).length >= SLOTS) {
      throw oauthFailure(403, 'token_limit_exceeded', 'Active access token limit reached');
    }
    const unissued = { accessToken: '', expiresAtMs: 0, usedAtMs: 0, isDeleted: false };
    const token = { user, appId, refreshToken, ...unissued };
    world.tokens.push(token);
    return { world, token };
  }

  /** Expired tokens count too. */
  private slotsOf({ tokens }: World, user: User, appId: string): Token[] {
    return tokens.filter((token) => token.user === user && token.appId === appId && isAlive(token));
  }

  private world(name: string): World {
    const world =
      this.worlds.get(name) ??
      seedWorld(name, [...this.worlds.values()], this.context.extraCampaigns);
    this.worlds.set(name, world);
    return world;
  }
}
