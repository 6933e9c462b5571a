import { describe, expect, it } from '@jest/globals';
import { PLATFORM_IDS } from '../../../libs/ads/src/registry.js';
import type { Member } from '../../support/clients.js';
import { firstCampaign } from '../../support/world.js';
import type { Seen } from '../wire-tap.js';
import { isTokenRequest, realKeys, useTappedWorld } from './tapped-world.js';

const world = useTappedWorld(2);

const TOKEN_REFUSED = {
  google_ads: { status: 401, body: {} },
  yandex_direct: { status: 200, body: { error: { error_code: 53, error_string: 'No token' } } },
  vk_ads: { status: 401, body: { code: 'invalid_token' } },
};
// VK replaces an agency client's dead token by itself, for as long as the keys are good.
const deadGrant = (platform: string) => ({
  error: platform === 'vk_ads' ? 'invalid_client' : 'invalid_grant',
});

const refusing =
  (platform: string, status = 400) =>
  (seen: Seen) =>
    isTokenRequest(seen) ? { status, body: deadGrant(platform) } : TOKEN_REFUSED[platform];

const statuses = async (owner: Member) =>
  (await owner.ok('GET', '/v1/accounts')).items.map(({ status }) => status);
const connectionStatus = async (owner: Member) =>
  (await owner.ok('GET', '/v1/connections')).items[0].status;
const codeOf = (reading: Promise<unknown>) => reading.catch(({ refusal }) => refusal.code);

describe.each(PLATFORM_IDS)('a connection to %s', (platform) => {
  it('is marked once by a dead grant, and cleared once by a success', async () => {
    const { owner, account } = await world.connected(platform);
    const readEverywhere = () =>
      Promise.all([0, 1, 0].map((at) => codeOf(world.read(owner, account.id, world.nodes[at]))));
    await readEverywhere();
    world.tap.intercept = refusing(platform);
    for (let round = 0; round < 2; round++) {
      expect(new Set(await readEverywhere())).toEqual(new Set(['reconnect_needed']));
    }
    expect(await world.eventsOf(owner, 'AdReconnectNeeded')).toHaveLength(1);
    expect(await connectionStatus(owner)).toBe('reconnect_needed');
    const { items } = await (await owner.newAgent()).result('list_accounts');
    expect(items[0]).toMatchObject({ id: account.id, status: 'reconnect_needed' });

    world.tap.intercept = () => undefined;
    await readEverywhere();
    expect(await world.eventsOf(owner, 'AdAccessRestored')).toHaveLength(1);
    expect(await connectionStatus(owner)).toBe('connected');
  });

  it('is not marked by an outage', async () => {
    const { owner, account } = await world.connected(platform);
    world.tap.intercept = refusing(platform, 503);
    expect(await codeOf(world.read(owner, account.id))).toBe('platform_unavailable');
    expect(await world.eventsOf(owner, 'AdReconnectNeeded')).toEqual([]);
  });

  it('is cleared by connecting again', async () => {
    const { owner, keys, account } = await world.connected(platform);
    world.tap.intercept = refusing(platform);
    expect(await codeOf(world.read(owner, account.id))).toBe('reconnect_needed');
    world.tap.intercept = () => undefined;
    await owner.ok('POST', '/v1/connections', keys);
    expect(new Set(await statuses(owner))).toEqual(new Set(['connected']));
    expect(await world.read(owner, account.id, world.nodes[1])).not.toEqual([]);
  });

  it('cancels its waiting approvals as it is removed, and tells the platform nothing', async () => {
    const { owner, connection } = await world.connected(platform);
    const agent = await owner.newAgent();
    const pause = async (accountId: string) => {
      const { items } = await agent.result('list_campaigns', { accountId, status: 'active' });
      const target = { accountId, campaignId: items[0].id };
      return agent.result('manage_campaign', { ...target, action: 'pause', reason: 'No sales' });
    };
    const other = await owner.ok('POST', '/v1/connections', realKeys(platform));
    const [ours, theirs] = [
      await pause(connection.accounts[0].id),
      await pause(other.accounts[0].id),
    ];

    world.tap.seen = [];
    await owner.ok('DELETE', `/v1/connections/${connection.id}`);
    const [removed, ended] = (await world.events(owner.session.tenantId)).slice(-2);
    expect([removed, ended]).toMatchObject([
      { type: 'AdConnectionRemoved' },
      { cause: removed.cause, data: { approvalId: ours.id, status: 'cancelled' } },
    ]);
    await owner.reaches(theirs, 'pending');
    expect((await owner.balance()).reserved).toBe('0.03');
    expect(world.tap.seen).toEqual([]);
    expect((await agent.result('list_accounts')).items).toEqual(other.accounts);
    const holders = (await world.secretRows(owner)).map((row) => row['holder_id']);
    expect(new Set(holders)).toEqual(new Set([other.id]));
    expect((await owner.send('DELETE', `/v1/connections/${connection.id}`)).status).toBe(404);
  });
});

it('marks every account that rests on the dead token', async () => {
  const { owner, account } = await world.connected('google_ads');
  world.tap.intercept = refusing('google_ads');
  await codeOf(world.read(owner, account.id));
  expect(new Set(await statuses(owner))).toEqual(new Set(['reconnect_needed']));
});

it("marks only the agency's client whose own token is dead, and only its success clears it", async () => {
  const { owner, connection } = await world.connected('vk_ads');
  const [first, second] = connection.accounts;
  world.tap.intercept = refusing('vk_ads');
  await codeOf(world.read(owner, first.id));
  world.tap.intercept = () => undefined;
  await world.read(owner, second.id);
  expect((await statuses(owner)).slice(0, 2)).toEqual(['reconnect_needed', 'connected']);
});

it('sends no approved write on a dead grant', async () => {
  const { owner } = await world.connected('google_ads');
  const agent = await owner.newAgent();
  const campaign = await firstCampaign(agent);
  const approval = await agent.result('adjust_budget', campaign.budget('60'));
  world.tap.intercept = refusing('google_ads');
  await owner.decide('approve', approval);
  expect((await owner.reaches(approval, 'stale')).result.code).toBe('reconnect_needed');
  expect(await connectionStatus(owner)).toBe('reconnect_needed');
});

describe('goals', () => {
  const choose = (owner: Member, id: string, goalIds: unknown) =>
    owner.send('PATCH', `/v1/accounts/${id}`, { goalIds });

  it('are chosen by one event, kept across reconnecting, and reset by an empty list', async () => {
    const { owner, keys, account } = await world.connected('google_ads');
    const chosen = { ...account, goalIds: ['11', '22'] };
    expect((await choose(owner, account.id, ['22', '11', '22'])).body).toEqual(chosen);
    await choose(owner, account.id, ['11', '22']);
    expect(await world.eventsOf(owner, 'AdGoalsChosen')).toHaveLength(1);

    expect((await owner.ok('POST', '/v1/connections', keys)).accounts[0]).toEqual(chosen);
    expect((await owner.ok('GET', '/v1/accounts?limit=1')).items).toEqual([chosen]);
    await choose(owner, account.id, []);
    expect((await owner.ok('GET', '/v1/accounts?limit=1')).items).toEqual([account]);
  });

  it.each([
    ['google_ads', ['1 OR 1'], 400, 'goalIds.0'],
    ['google_ads', Array.from({ length: 51 }, (_, index) => String(index)), 422, 'at most 50'],
    ['vk_ads', ['1'], 422, 'no choice'],
  ])('are refused where %s cannot take them (%#)', async (platform, goalIds, status, words) => {
    const { owner, account } = await world.connected(platform);
    expect(await choose(owner, account.id, goalIds)).toMatchObject({
      status,
      body: { detail: expect.stringContaining(words) },
    });
  });
});
