import { describe, expect, it } from '@jest/globals';
import { z } from 'zod';
import { googleAds } from '../../../libs/ads/src/google-ads/google-ads.platform.js';
import { everyWrite, googleError, startRig } from '../rig.js';
import { campaignOf, isToken, LIMITS, rowsFor, useRig } from './google-rig.js';

// Small pages, so that every list here has to follow page tokens.
const rig = useRig({ pageRows: 4 });

const names = ({ items }) => items.map(({ name }) => name);
const firstAccount = () => rig.call('list_campaigns', { accountId: rig.accounts[0].id });

describe('discovery', () => {
  it('trap: expands a manager into its clients, once each, past an account that answers 403', () => {
    expect(rig.discovery).toMatchObject({
      accounts: [
        { currency: 'USD', timeZone: 'America/New_York', managerId: expect.any(String) },
        { currency: 'JPY', timeZone: 'Asia/Tokyo' },
        { currency: 'EUR' },
      ],
      skipped: [{ reason: 'The account is canceled.' }],
    });
  });

  it('keeps a test account, which reports CLOSED', async () => {
    const client = { currencyCode: 'USD', timeZone: 'UTC', status: 'CLOSED' };
    const results = [
      { customerClient: { ...client, id: '1', testAccount: true } },
      { customerClient: { ...client, id: '2' } },
    ];
    rig.tap.intercept = rowsFor('customer_client', results);
    expect(await rig.platform.discover(rig.grant)).toMatchObject({
      accounts: [{ externalId: '1', name: '1' }],
      skipped: [{ externalId: '2' }],
    });
  });

  it('does not mistake an outage for a shorter list', async () => {
    const { managerId } = rig.accounts[0];
    rig.tap.intercept = ({ path }) => path.includes(managerId!) && { status: 503, body: '' };
    await expect(rig.platform.discover(rig.grant)).rejects.toMatchObject({
      refusal: { status: 503 },
    });
  });
});

describe('requests', () => {
  it('trap: follow page tokens, and carry no pageSize and no developer token', async () => {
    expect((await firstAccount()).items).toHaveLength(14);
    expect(rig.tap.seen.some(({ body }) => body.includes('pageToken'))).toBe(true);
    expect(
      rig.tap.seen.filter(
        ({ body, headers }) => body.includes('pageSize') || 'developer-token' in headers,
      ),
    ).toEqual([]);
  });

  it.each([
    ['secret', 'secret'],
    ['', undefined],
  ])('send a developer token of %p as %p', async (developerToken, header) => {
    const other = await startRig({ settings: { GOOGLE_ADS_DEVELOPER_TOKEN: developerToken } });
    await other.close();
    expect(other.tap.seen.at(-1)!.headers['developer-token']).toBe(header);
  });

  it('trap: use the configured version, and tell the operator once it is retired', async () => {
    const retired = googleAds.create({ GOOGLE_ADS_API_VERSION: 'v22' });
    await expect(retired.discover(rig.grant)).rejects.toMatchObject({
      refusal: {
        status: 502,
        code: 'platform_version_retired',
        message: expect.stringContaining('operator'),
      },
    });
    await retired.close();
  });

  it('share one new token after the sandbox restarts, and find the same ids', async () => {
    const before = await rig.call('list_campaigns', {});
    await rig.restartSandbox();
    rig.tap.seen = [];
    expect(await rig.call('list_campaigns', {})).toEqual(before);
    expect(rig.tap.seen.filter(isToken)).toHaveLength(1);
  });
});

describe('list_campaigns', () => {
  it('gives each budget its own currency and period', async () => {
    const { items, failedAccounts } = await rig.call('list_campaigns', {});
    const budgets = Object.fromEntries(items.map(({ name, budget }) => [name, budget]));
    expect(budgets).toMatchObject({
      'Search: Loose leaf': { amount: '50.00', currency: 'USD', period: 'daily' },
      'Spring harvest launch': { amount: '1500.00', currency: 'USD', period: 'lifetime' },
      '検索: 煎茶': { amount: '4000', currency: 'JPY', period: 'daily' },
    });
    expect(new Set(items.map(({ id }) => id)).size).toBe(items.length);
    expect(failedAccounts).toEqual([]);
  });

  it('filters by status, and by name outside the query', async () => {
    expect(names(await rig.call('list_campaigns', { status: 'paused' }))).toEqual([
      'Search: Iced tea',
    ]);
    expect(names(await rig.call('list_campaigns', { search: 'ИВАН' }))).toEqual([
      'Поиск: Иван-чай',
    ]);
    expect(names(await rig.call('list_campaigns', { search: "%' OR" }))).toEqual([]);
    expect(names(await rig.call('list_campaigns', { search: 'Clearance' }))).toEqual([]);
    expect(names(await rig.call('list_campaigns', { status: 'removed' }))).toEqual(['Clearance']);
  });

  it('pages across accounts', async () => {
    const first = await rig.call('list_campaigns', { limit: 15 });
    const rest = await rig.call('list_campaigns', { limit: 15, cursor: first.nextCursor });
    expect([...names(first), ...names(rest)]).toEqual(names(await rig.call('list_campaigns', {})));
    expect(rest.nextCursor).toBeNull();
  });

  it('names an account that failed, and lists the rest', async () => {
    const [, japan] = rig.accounts;
    const denied = googleError(403, { authorizationError: 'USER_PERMISSION_DENIED' });
    rig.tap.intercept = ({ path }) => path.includes(japan.externalId) && denied;
    expect(await rig.call('list_campaigns', {})).toMatchObject({
      items: { length: 20 },
      failedAccounts: [{ accountId: japan.id, code: 'platform_access_denied' }],
    });
  });

  it.each([
    [
      { status: 503, body: '' },
      { status: 503, code: 'platform_unavailable' },
    ],
    [
      { status: 404, body: '<html>' },
      { status: 502, code: 'platform_reply_unreadable' },
    ],
    [
      { status: 200, body: { results: [{}] } },
      { status: 502, code: 'platform_reply_unreadable' },
    ],
    [
      googleError(
        429,
        { quotaError: 'RESOURCE_EXHAUSTED' },
        { quotaErrorDetails: { retryDelay: '7200s' } },
      ),
      { status: 429, retryAfterSeconds: 7200 },
    ],
  ])('refuses when every account fails (%#)', async (canned, expected) => {
    rig.tap.intercept = () => canned;
    expect(await rig.call('list_campaigns', {})).toMatchObject(expected);
  });

  it('survives new enum values, new fields, 19-digit ids and unstorable names', async () => {
    const campaign = { id: '9007199254740993123', name: 'a\0b', status: 'DORMANT', novelty: 1 };
    rig.tap.intercept = () => ({ status: 200, body: { results: [{ campaign }] } });
    expect((await firstAccount()).items).toMatchObject([
      { id: campaign.id, name: 'a\uFFFDb', status: 'unknown', budget: null },
    ]);
  });
});

describe('delivery', () => {
  it('calls a campaign past its end date ended, and does not offer to resume it', async () => {
    expect(await campaignOf(rig, 'Erntefest')).toMatchObject({
      status: 'ended',
      restrictions: { resume: expect.stringContaining('end date') },
    });
  });

  it('says why an active campaign does not serve', async () => {
    expect(await campaignOf(rig, 'Samoware')).toMatchObject({
      status: 'active',
      notServingBecause: 'no ad groups',
    });
    const { client, campaignId } = await campaignOf(rig, 'Brand');
    const [{ id: groupId }] = await client.listGroups(campaignId);
    const whyAfter = async (status) => {
      await client.send({ kind: 'status', campaignId, groupId, status }, LIMITS);
      return (await client.findCampaign(campaignId))!.notServingBecause;
    };
    expect([await whyAfter('paused'), await whyAfter('active')]).toEqual([
      'ad groups paused',
      undefined,
    ]);
  });
});

describe('get_campaign', () => {
  it('trap: shows the bid in force and its source, and no negative keyword', async () => {
    const campaign = await rig.campaign('Brand');
    expect(campaign).toMatchObject({
      accepts: ['pause', 'resume', 'budget', 'bids', 'create_ad', 'negatives'],
      refuses: { archive: expect.stringContaining('Pause') },
      groups: [{ name: 'Hillside Tea', bid: { amount: '1.00' } }],
      keywords: [
        { text: 'buy hillside tea', bid: { amount: '1.50', source: 'keyword' } },
        { bid: { amount: '1.00', source: 'group' } },
        { bid: { amount: '1.00', source: 'group' } },
      ],
      ads: [{ headlines: { length: 3 }, review: 'approved' }],
    });
  });

  it('trap: accepts nothing on a removed campaign, whose groups stay active', async () => {
    expect(await rig.campaign('Clearance', 'removed')).toMatchObject({
      accepts: [],
      groups: [{ status: 'active' }],
    });
  });

  it('pages its lists, and says how long they are', async () => {
    const { ids } = await rig.campaign('Loose leaf');
    const first = await rig.call('get_campaign', { ...ids, limit: 4 });
    expect(first).toMatchObject({
      keywords: { length: 4 },
      totals: { groups: 2, keywords: 6, ads: 2 },
    });
    expect(
      await rig.call('get_campaign', { ...ids, limit: 4, cursor: first.nextCursor }),
    ).toMatchObject({
      groups: [],
      keywords: { length: 2 },
      nextCursor: null,
    });
  });
});

describe("a key's scope", () => {
  it('narrows the lists', async () => {
    const scope = { accountIds: [rig.accounts[1].id] };
    expect(names(await rig.call('list_accounts', {}, scope))).toEqual(['Hillside Tea Japan']);
    expect((await rig.call('list_campaigns', {}, scope)).items).toHaveLength(2);
    expect((await rig.call('list_accounts', {}, { platforms: ['vk_ads'] })).items).toEqual([]);
    expect((await rig.call('list_campaigns', {}, { accountIds: [] })).items).toEqual([]);
  });

  it('stops every tool before the platform is asked', async () => {
    const writes = await everyWrite(rig);
    const { accountId, campaignId } = writes.pause[1];
    const calls = [
      ['list_campaigns', { accountId }],
      ['get_campaign', { accountId, campaignId }],
      ...Object.values(writes),
    ] as const;
    rig.tap.seen = [];
    for (const [tool, args] of calls) {
      for (const scope of [{ platforms: ['vk_ads'] }, { accountIds: [rig.accounts[1].id] }]) {
        expect(await rig.call(tool, args, scope)).toMatchObject({
          status: 403,
          code: 'out_of_scope',
        });
      }
      expect(await rig.call(tool, { ...args, accountId: 'google_ads:1' })).toMatchObject({
        status: 404,
      });
    }
    expect(rig.tap.seen).toEqual([]);
  });
});

it('gives every tool a closed, described schema that strict clients accept', () => {
  for (const tool of rig.tools) {
    const schema = z.toJSONSchema(tool.input, { io: 'input' });
    expect(schema).toMatchObject({ type: 'object', additionalProperties: false });
    expect(JSON.stringify(schema)).not.toMatch(/anyOf|oneOf|"type":\[|"null"/);
    for (const property of Object.values(schema.properties!)) {
      expect(property).toMatchObject({ type: expect.any(String), description: expect.any(String) });
    }
  }
});
