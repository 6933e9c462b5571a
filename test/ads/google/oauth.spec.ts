import { hash } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { googleError } from '../rig.js';
import { isToken, refusal, useRig } from './google-rig.js';

const rig = useRig();

const client = { clientId: 'sandbox-client', clientSecret: 'sandbox-secret' };
const codeVerifier = 'v'.repeat(43);
const step = () => ({ baseUrl: rig.grant.baseUrl, client, redirectUri: 'http://127.0.0.1/back' });

/** Visits the consent page as Ada. `edit` changes its query first. */
async function consent(edit = (_query: URLSearchParams) => {}) {
  const codeChallenge = hash('sha256', codeVerifier, 'base64url');
  const url = new URL(rig.platform.consent.url({ ...step(), state: 'a b&c', codeChallenge }));
  url.searchParams.set('login_hint', 'ada');
  edit(url.searchParams);
  const { headers } = await fetch(url, { redirect: 'manual' });
  return Object.fromEntries(new URL(headers.get('location')!).searchParams);
}

const exchange = ({ code }, wrong = {}) =>
  rig.platform.consent.exchange({ ...step(), code, codeVerifier, ...wrong });
const discover = (credentials: object) =>
  rig.platform.discover(rig.grantFor({ ...rig.grant.credentials, ...credentials }));
const answerToken = (status: number, body: unknown) => {
  rig.tap.intercept = (seen) => isToken(seen) && { status, body };
};
const TOKEN = { access_token: 'a', expires_in: 3_599, refresh_token: 'r' };

describe('consent', () => {
  it('returns the state, and gives a grant that outlives the sandbox', async () => {
    const back = await consent();
    const { refreshToken, renewAtMs, expiresAtMs } = await exchange(back);
    expect(back.state).toBe('a b&c');
    expect(renewAtMs).toBeLessThan(expiresAtMs);

    const before = await discover({ refreshToken });
    await rig.restartSandbox();
    expect(await discover({ refreshToken })).toEqual(before);
    expect(before).not.toEqual(rig.discovery);
  });

  it('takes a code once', async () => {
    const back = await consent();
    await exchange(back);
    await expect(exchange(back)).rejects.toMatchObject(
      refusal('reconnect_needed', 'invalid_grant'),
    );
  });

  it.each(['', 'w'.repeat(43)])('trap: fails with the verifier %p', async (other) => {
    await expect(exchange(await consent(), { codeVerifier: other })).rejects.toMatchObject(
      refusal('reconnect_needed', 'invalid_grant'),
    );
  });

  it('trap: gets a refresh token from a returning user, and never accepts none', async () => {
    await exchange(await consent());
    expect((await exchange(await consent())).refreshToken).toMatch(/^sandbox-ada/);

    const noToken = refusal('reconnect_needed', 'no refresh token');
    await expect(exchange(await consent((query) => query.delete('prompt')))).rejects.toMatchObject(
      noToken,
    );
    answerToken(200, { ...TOKEN, refresh_token: '' });
    await expect(exchange({ code: 'any' })).rejects.toMatchObject(noToken);
  });

  it('refuses a grant without the Ads scope', async () => {
    answerToken(200, { ...TOKEN, scope: 'openid https://www.googleapis.com/auth/adwords.other' });
    await expect(exchange({ code: 'any' })).rejects.toMatchObject(
      refusal('reconnect_needed', 'did not grant'),
    );
  });
});

describe('renewing', () => {
  const list = () => rig.client().listCampaigns({ includeRemoved: false });

  it('keeps the refresh token when none comes back', async () => {
    for (let round = 0; round < 2; round++) {
      await rig.restartSandbox();
      expect(await list()).not.toEqual([]);
    }
    expect(new Set(rig.tap.seen.filter(isToken).map(({ body }) => body)).size).toBe(1);
  });

  it('asks to reconnect once the grant is revoked', async () => {
    const body = new URLSearchParams({ token: rig.grant.credentials.refreshToken as string });
    await fetch(`${rig.grant.baseUrl}/revoke`, { method: 'POST', body });
    await expect(list()).rejects.toMatchObject(refusal('reconnect_needed', 'invalid_grant'));
  });

  it('tells a wrong client secret from a dead grant', async () => {
    await expect(discover({ clientSecret: 'wrong' })).rejects.toMatchObject(
      refusal('platform_access_denied', 'invalid_client'),
    );
  });

  it.each([429, 500])('does not call a grant dead on a %i', async (status) => {
    answerToken(status, { error: 'invalid_grant' });
    await expect(discover({})).rejects.toMatchObject(refusal('platform_unavailable'));
  });

  it.each([
    ['OAUTH_TOKEN_REVOKED', 1, 'reconnect_needed'],
    ['TWO_STEP_VERIFICATION_NOT_ENROLLED', 0, 'platform_access_denied'],
  ])('on %s happens %i times, and ends in %s', async (authenticationError, count, code) => {
    rig.tap.seen = [];
    rig.tap.intercept = (seen) => !isToken(seen) && googleError(401, { authenticationError });
    await expect(list()).rejects.toMatchObject(refusal(code, authenticationError));
    expect(rig.tap.seen.filter(isToken)).toHaveLength(count);
  });
});

describe('a spent quota', () => {
  const own = { clientId: 'own', clientSecret: 'secret', refreshToken: 'r' };

  /** Who is held back, without Google being asked, after the first of them met the limit. */
  async function heldBack(rateScope: string, first: object, others: object[]) {
    const quotaErrorDetails = { rateScope, retryDelay: '7200s' };
    const spent = googleError(429, { quotaError: 'RESOURCE_EXHAUSTED' }, { quotaErrorDetails });
    const grant = rig.grantFor(first);
    const answerWith = (canned) => {
      rig.tap.intercept = (seen) => (isToken(seen) ? { status: 200, body: TOKEN } : canned);
    };
    const funds = (by, account = rig.accounts[0]) => rig.platform.open(by, account).readFunds();
    answerWith(spent);
    await expect(funds(grant)).rejects.toMatchObject({
      refusal: { retryAfterSeconds: 7_200, message: expect.stringContaining('RESOURCE_EXHAUSTED') },
    });
    answerWith({ status: 200, body: {} });
    const reads = [
      funds(grant),
      funds(grant, rig.accounts[1]),
      ...others.map((each) => funds(rig.grantFor(each))),
    ];
    return (await Promise.allSettled(reads)).map(({ status }) => status === 'rejected');
  }

  it('of an account holds back that account alone', async () => {
    expect(await heldBack('ACCOUNT', own, [own])).toEqual([true, false, false]);
  });

  it('of a project holds back all who share its OAuth client', async () => {
    const others = [own, { ...own, clientSecret: 'other' }];
    expect(await heldBack('DEVELOPER', own, others)).toEqual([true, true, true, false]);
  });

  it("in one tenant's sandbox does not reach another's", async () => {
    const { credentials } = rig.grant;
    expect(await heldBack('DEVELOPER', credentials, [credentials])).toEqual([true, true, false]);
  });
});
