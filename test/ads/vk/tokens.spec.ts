import { randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { vkAds } from '../../../libs/ads/src/vk-ads/vk-ads.platform.js';
import { travel } from '../../support/clock.js';
import { DAY_MS, isTokenRequest, refusalOf, useVk } from './vk-rig.js';

const vk = useVk({ pageRows: 2 });
const client = { clientId: 'sandbox-client', clientSecret: 'sandbox-secret' };
const readFunds = (index = 0) => vk.client(index).readFunds();

/** As after a restart: nothing in memory, and only what was stored. */
function storedGrant(credentials, slots = new Map()) {
  const refused = new Set();
  const tokens = {
    async get(slot, renew) {
      const stored = slots.get(slot);
      const isUsable = stored?.renewAtMs > Date.now() && !refused.has(stored.accessToken);
      if (!isUsable) slots.set(slot, await renew(stored));
      return slots.get(slot).accessToken;
    },
    refused: (_slot, accessToken) => void refused.add(accessToken),
  };
  return { id: randomUUID(), baseUrl: vk.grant.baseUrl, credentials, tokens };
}

async function consent(loginHint?: string) {
  const step = { baseUrl: vk.grant.baseUrl, client, redirectUri: 'http://127.0.0.1/back?a=1' };
  const url = vk.rig.platform.consent.url({ ...step, state: 'the state', codeChallenge: 'x' });
  const page = await fetch(url + (loginHint ? `&login_hint=${loginHint}` : ''), {
    redirect: 'manual',
  });
  const back = new URL(page.headers.get('location')!).searchParams;
  const exchange = () =>
    vk.rig.platform.consent.exchange({ ...step, code: back.get('code')!, codeVerifier: 'y' });
  return { url, back, exchange };
}

async function connectByConsent() {
  const slots = new Map([['main', await (await consent()).exchange()]]);
  vk.grant = storedGrant(client, slots);
  vk.accounts = (await vk.rig.platform.discover(vk.grant)).accounts;
  vk.rig.tap.seen = [];
}

describe('finding accounts', () => {
  it.each(['agency', 'manager'])(
    "lists a user's clients as %s, and takes no token for them",
    async (type) => {
      vk.rig.tap.seen = [];
      const { accounts, skipped } = await vk.connect(`${type}-${randomUUID()}`);

      const common = { currency: 'RUB', timeZone: 'Europe/Moscow', managerId: expect.any(String) };
      expect(accounts).toMatchObject([
        { ...common, name: 'Мебель «Северный дуб»' },
        { ...common, name: 'Школа языков «Лингва Парк»' },
      ]);
      expect(skipped).toEqual([
        {
          externalId: expect.any(String),
          reason: 'The account is blocked.',
          reasonCode: { code: 'account_inactive', values: { state: 'blocked' } },
        },
      ]);
      expect(vk.rig.tap.seen.at(-1)!.path).toContain(`/${type}/clients.json`);
      expect(vk.grantTypes()).toEqual(['client_credentials']);
    },
  );

  it("reads an advertiser's own account with the main token", async () => {
    vk.rig.tap.seen = [];
    const { accounts } = await vk.connect(`advertiser-${randomUUID()}`);

    expect(accounts.map(({ managerId }) => managerId)).toEqual([undefined]);
    expect(await readFunds()).toMatchObject({ kind: 'balance' });
    expect(vk.grantTypes()).toEqual(['client_credentials']);
  });

  it('never names an account by its login', async () => {
    const body = { id: 42, username: 'a@b.ru', currency: 'RUB', status: 'active', types: [] };
    vk.rig.tap.intercept = ({ path }) => path.includes('/user.json') && { status: 200, body };
    const { accounts } = await vk.rig.platform.discover(vk.grant);
    expect(accounts).toMatchObject([{ externalId: '42', name: 'VK Ads 42' }]);
  });
});

describe('tokens', () => {
  it('issues each client one token, on first use, however many calls race', async () => {
    await Promise.all([0, 0, 0, 1, 1, 1].map(readFunds));
    const perClient = 'agency_client_credentials';
    expect(vk.grantTypes()).toEqual(['client_credentials', perClient, perClient]);
  });

  it('refreshes in one slot when the token expires each day for a week', async () => {
    await readFunds();
    for (let day = 0; day < 7; day++) {
      travel(DAY_MS + 1_000);
      expect(await readFunds()).toMatchObject({ kind: 'balance' });
    }

    expect(vk.grantTypes().slice(2)).toEqual(Array(7).fill('refresh_token'));
    const another = await vk.oauth({
      grant_type: 'agency_client_credentials',
      agency_client_id: vk.accounts[0].externalId,
    });
    expect(another.body.tokens_left).toBe(3);
  });

  it('says what to do when issuing anew has used all five slots', async () => {
    for (let slot = 2; slot <= 5; slot++) await vk.connect(vk.user);
    expect(await refusalOf(vk.connect(vk.user))).toMatchObject({
      code: 'platform_access_denied',
      message: expect.stringMatching(/token_limit_exceeded.*five tokens/),
    });
  });

  it('takes no new slot after the server restarts', async () => {
    const slots = new Map();
    await vk.rig.platform.discover(storedGrant(vk.grant.credentials, slots));
    vk.rig.tap.seen = [];
    travel(2 * DAY_MS);

    const restarted = vkAds.create({});
    const { accounts } = await restarted.discover(storedGrant(vk.grant.credentials, slots));
    await restarted.close();

    expect(accounts).toEqual(vk.accounts);
    expect(vk.grantTypes()).toEqual(['refresh_token']);
  });

  it('goes on with the same ids after the sandbox restarts with no state', async () => {
    const before = await vk.plan('Письменные столы');
    await vk.rig.restartSandbox();
    vk.rig.tap.seen = [];

    expect(await vk.plan('Письменные столы')).toEqual(before);
    expect(vk.grantTypes()).toEqual(['refresh_token']);
  });

  it("refuses another's client id with a wrong secret, though a token for it is held", async () => {
    const guess = vk.rig.grantFor({ ...vk.grant.credentials, clientSecret: 'a-wrong-secret' });
    await readFunds();

    for (const attempt of [
      () => vk.rig.platform.discover(guess),
      () => vk.rig.platform.open(guess, vk.accounts[0]).readFunds(),
    ]) {
      const { code, message } = await refusalOf(attempt());
      expect(code).toBe('reconnect_needed');
      expect(message).not.toContain('a-wrong-secret');
    }
  });

  it('keeps a refresh token that VK rotates, and the old one where it sends none', async () => {
    const slots = new Map([['main', { accessToken: 'a', refreshToken: 'r1', renewAtMs: 0 }]]);
    for (const extra of [{ refresh_token: 'r2' }, {}]) {
      const body = { access_token: 'b', expires_in: '86400', ...extra };
      vk.rig.tap.intercept = (seen) => isTokenRequest(seen) && { status: 200, body };
      await refusalOf(vk.rig.platform.discover(storedGrant(client, slots)));
      expect(slots.get('main')!.refreshToken).toBe('r2');
    }
  });

  it("issues a client's token again once VK has deleted it for disuse", async () => {
    await readFunds();
    travel(31 * DAY_MS);

    expect(await readFunds()).toMatchObject({ kind: 'balance' });
    expect(vk.grantTypes().slice(2)).toEqual(['refresh_token', 'agency_client_credentials']);
  });

  it('issues the main token again once VK has deleted it for disuse', async () => {
    travel(31 * DAY_MS);

    expect((await vk.rig.platform.discover(vk.grant)).accounts).toEqual(vk.accounts);
    expect(vk.grantTypes().slice(1)).toEqual(['refresh_token', 'client_credentials']);
  });

  it('stops at a revoked token without refreshing it', async () => {
    await readFunds();
    vk.rig.tap.seen = [];
    vk.rig.tap.intercept = () => ({ status: 401, body: { code: 'revoked_token', message: '' } });

    expect((await refusalOf(readFunds())).code).toBe('reconnect_needed');
    expect(vk.rig.tap.seen).toHaveLength(1);
  });

  it.each([
    [{ status: 503, body: { error: 'invalid_grant' } }, 'platform_unavailable'],
    [{ status: 403, body: '<html>Forbidden</html>' }, 'platform_unavailable'],
    [{ status: 429, body: {} }, 'platform_rate_limited'],
    ['drop' as const, 'platform_unavailable'],
  ])('does not take %j at the token endpoint for a dead grant', async (canned, code) => {
    await readFunds();
    travel(2 * DAY_MS);
    vk.rig.tap.intercept = (seen) => isTokenRequest(seen) && canned;

    expect((await refusalOf(readFunds())).code).toBe(code);
    expect(new Set(vk.grantTypes().slice(2))).toEqual(new Set(['refresh_token']));
  });
});

describe('consent', () => {
  it('carries the state, has no PKCE, and takes each code once', async () => {
    const { url, back, exchange } = await consent();

    expect(url).toContain('/hq/settings/access?action=oauth2&response_type=code');
    expect(url).not.toMatch(/code_challenge|sandbox-secret/);
    expect([back.get('a'), back.get('state')]).toEqual(['1', 'the state']);
    expect(await exchange()).toMatchObject({ refreshToken: expect.any(String) });
    expect((await refusalOf(exchange())).message).toContain('invalid_grant');
  });

  it('signs in a new user each time, unless one is named', async () => {
    const userOf = async (hint?: string) => (await consent(hint)).back.get('user_id');
    expect(await userOf()).not.toBe(await userOf());
    expect(await userOf(vk.user)).toBe(vk.accounts[0].managerId);
  });

  it("reaches clients with the agency's token, renewing it if VK refuses it", async () => {
    await connectByConsent();
    await vk.rig.restartSandbox();

    expect(await readFunds()).toMatchObject({ kind: 'balance' });
    const perClient = 'agency_client_credentials';
    expect(vk.grantTypes()).toEqual([perClient, 'refresh_token', perClient]);
  });

  it("keeps the agency's token from being deleted while only one client is in use", async () => {
    await connectByConsent();
    for (let step = 0; step < 3; step++) {
      await readFunds(0);
      travel(20 * DAY_MS);
    }
    expect(await readFunds(1)).toMatchObject({ kind: 'balance' });
  });

  it('needs reconnecting once VK has deleted the main token, and asks for no other', async () => {
    await connectByConsent();
    travel(31 * DAY_MS);

    expect((await refusalOf(vk.rig.platform.discover(vk.grant))).code).toBe('reconnect_needed');
    expect(vk.grantTypes()).toEqual(['refresh_token']);
  });

  it('never falls back to the account that owns the OAuth client', async () => {
    vk.rig.tap.seen = [];
    const tokenless = vk.rig.grantFor(client);

    for (const attempt of [
      () => vk.rig.platform.discover(tokenless),
      () => vk.rig.platform.open(tokenless, vk.accounts[0]).readFunds(),
    ]) {
      expect((await refusalOf(attempt())).code).toBe('reconnect_needed');
    }
    expect(vk.rig.tap.seen).toEqual([]);
  });
});
