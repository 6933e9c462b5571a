import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, beforeEach, expect, jest } from '@jest/globals';
import { vkAds } from '../../../libs/ads/src/vk-ads/vk-ads.platform.js';
import { type Rig, startRig } from '../rig.js';
import type { Seen } from '../wire-tap.js';

export const DAY_MS = 86_400_000;
export const LIMITS = { maySend: () => true, timeoutMs: 2_000 };

export const roubles = (amount: number) => BigInt(amount * 100) * 10_000n;
export const isEdit = ({ method, path }: Seen) => method === 'POST' && !path.includes('/oauth2/');
export const isTokenRequest = ({ path }: Seen) => path.endsWith('/oauth2/token.json');
export const queryOf = ({ path }: Seen) => new URL(path, 'http://tap').searchParams;
export const moscowDate = (daysAgo: number) =>
  new Date(Date.now() - daysAgo * DAY_MS).toLocaleDateString('sv', { timeZone: 'Europe/Moscow' });

/** The refusal that the work throws. */
export const refusalOf = (work: Promise<unknown>) =>
  work.then(
    (value) => Promise.reject(new Error(`Nothing was refused: ${JSON.stringify(value)}`)),
    (error) => error.refusal ?? Promise.reject(error),
  );

/** What the adapter must never ask of VK. Every test's traffic is held to it. */
function forbiddenIn(seen: readonly Seen[]) {
  const isForbidden = (each: Seen) => {
    const { method, path } = each;
    const query = queryOf(each);
    if (/token\/delete|summary\.json|v3\/statistics|content\/static|mass_action/.test(path)) {
      return true;
    }
    if (method === 'POST') return path.endsWith('/v2/banners.json');
    if (!/\/v2\/(ad_plans|ad_groups|banners)\b/.test(path)) return false;
    const fields = query.get('fields')?.split(',');
    const isNested = fields?.includes('campaigns') || fields?.includes('ad_groups');
    return !fields || isNested || !query.has('_status__in');
  };
  return seen.filter(isForbidden).map(({ method, path }) => `${method} ${path}`);
}

/** One sandbox for the file or block, and in it a new VK user for each test. */
export function useVk(options = {}) {
  const vk = {
    rig: undefined as unknown as Rig,
    user: '',
    grant: undefined as unknown as Rig['grant'],
    accounts: [] as Awaited<ReturnType<Rig['platform']['discover']>>['accounts'],
    earlierWrites: 0,

    async connect(user: string) {
      vk.user = user;
      vk.grant = vk.rig.grantFor(vkAds.sandboxCredentials(user));
      const discovery = await vk.rig.platform.discover(vk.grant);
      vk.accounts = discovery.accounts;
      return discovery;
    },
    client: (index = 0) => vk.rig.platform.open(vk.grant, vk.accounts[index]),
    writes: async () => (await vk.rig.writes()).slice(vk.earlierWrites),
    edits: () => vk.rig.tap.seen.filter(isEdit),
    grantTypes: () =>
      vk.rig.tap.seen
        .filter(isTokenRequest)
        .map(({ body }) => new URLSearchParams(body).get('grant_type')),

    async plan(name: string) {
      const campaigns = await vk.client().listCampaigns({ includeRemoved: false });
      const campaign = campaigns.find((each) => each.name.includes(name))!;
      return { ...campaign, groups: await vk.client().listGroups(campaign.id) };
    },

    /** Straight to the emulator, past the adapter and the tap. */
    async direct(path: string, { token = '', body = undefined as object | undefined } = {}) {
      const isForm = body instanceof URLSearchParams || body instanceof FormData;
      const reply = await fetch(`${vk.rig.tap.target}/vk_ads/api/${path}`, {
        headers: {
          authorization: `Bearer ${token}`,
          ...(body && !isForm && { 'content-type': 'application/json' }),
        },
        ...(body && { method: 'POST', body: isForm ? body : JSON.stringify(body) }),
      });
      const text = await reply.text();
      return { status: reply.status, headers: reply.headers, body: text && JSON.parse(text) };
    },
    oauth: (form: object, path = 'token') =>
      vk.direct(`v2/oauth2/${path}.json`, {
        body: new URLSearchParams({
          client_id: `sandbox-${vk.user}`,
          client_secret: 'sandbox-secret',
          ...form,
        }),
      }),

    /** Other software, with a token of its own for the first account. */
    async outsider() {
      const { body } = await vk.oauth({
        grant_type: 'agency_client_credentials',
        agency_client_id: vk.accounts[0].externalId,
      });
      return (path: string, data?: object) =>
        vk.direct(path, { token: body.access_token, body: data });
    },
  };

  beforeAll(async () => void (vk.rig = await startRig({ platform: vkAds, ...options })));
  afterAll(() => vk.rig.close());
  beforeEach(async () => {
    vk.rig.tap.seen = [];
    vk.earlierWrites = (await vk.rig.writes()).length;
    await vk.connect(randomUUID());
  });
  afterEach(async () => {
    jest.restoreAllMocks();
    vk.rig.tap.intercept = () => undefined;
    await vk.rig.control('faults', { fault: 'rate_limit', count: 0 });
    expect(forbiddenIn(vk.rig.tap.seen)).toEqual([]);
  });
  return vk;
}
