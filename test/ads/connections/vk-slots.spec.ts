import { expect, it } from '@jest/globals';
import { HOUR_MS } from '#libs/kernel';
import { CredentialStore } from '../../../libs/ads/src/connections/credential-store.js';
import { Member } from '../../support/clients.js';
import { eventually } from '../../support/eventually.js';
import { isTokenRequest, realKeys, useTappedWorld } from './tapped-world.js';

const world = useTappedWorld(2);

const connect = (member: Member, keys: object) => member.send('POST', '/v1/connections', keys);
const outage = (seen) => !isTokenRequest(seen) && { status: 503, body: '' };
const ONE_SLOT_EACH = ['client_credentials', 'agency_client_credentials'];

it('refreshes once when two nodes meet the same expired token', async () => {
  const { owner, account } = await world.connected('vk_ads');
  for (const node of world.nodes) await world.read(owner, account.id, node);
  const old = world.tap.seen.at(-1)!.headers.authorization;
  world.tap.intercept = ({ headers }) =>
    headers.authorization === old && { status: 401, body: { code: 'expired_token' } };

  await Promise.all([0, 1, 0, 1].map((index) => world.read(owner, account.id, world.nodes[index])));
  expect(world.grantTypes()).toEqual([...ONE_SLOT_EACH, 'refresh_token']);
});

it('takes no new slot for the same keys, even after a restart', async () => {
  const { owner, keys, account } = await world.connected('vk_ads');
  await world.read(owner, account.id);
  await world.restart();
  await world.read(owner, account.id);
  const replies = await Promise.all(
    [0, 1, 0, 1, 0, 1].map((index) => connect(owner.on(world.nodes[index]!), keys)),
  );
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([201]));
  await world.read(owner, account.id, world.nodes[1]);

  expect(world.grantTypes()).toEqual(ONE_SLOT_EACH);
  const { items } = await owner.ok('GET', '/v1/connections');
  expect(await world.rows('ad_credentials', owner)).toMatchObject([{ connection_id: items[0].id }]);
});

it('takes no new slot after a failed discovery, and does not keep the keys meanwhile', async () => {
  const [owner, keys] = [await Member.signUp(world.url), realKeys('vk_ads')];
  world.tap.intercept = outage;
  expect((await connect(owner, keys)).status).toBe(503);
  expect(await world.rows('ad_credentials', owner)).toMatchObject([{ sealed: null }]);

  world.tap.intercept = () => undefined;
  const { body } = await connect(owner.on(world.nodes[1]!), keys);
  expect(world.grantTypes()).toEqual(['client_credentials']);
  await owner.ok('DELETE', `/v1/connections/${body.id}`);
  expect(await world.secretRows(owner)).toEqual([]);
});

it("gives nothing for a known client id with a wrong secret, and no other tenant's token", async () => {
  const { owner, keys, account } = await world.connected('vk_ads');
  const other = await Member.signUp(world.url);
  const wrong = { ...keys, credentials: { ...keys.credentials, clientSecret: 'wrong' } };
  for (const member of [other, owner]) {
    expect((await connect(member, wrong)).body.code).toBe('reconnect_needed');
  }
  expect(await world.secretRows(other)).toEqual([]);
  expect(await world.read(owner, account.id)).not.toEqual([]);

  world.tap.seen = [];
  await connect(other, keys);
  expect(world.grantTypes()).toEqual(['client_credentials']);
});

it('takes a new slot for the same keys only when their token is dead', async () => {
  const { owner, keys } = await world.connected('vk_ads');
  const old = world.tap.seen.at(-1)!.headers.authorization;
  world.tap.intercept = ({ headers, body }) =>
    (headers.authorization === old || body.includes('grant_type=refresh_token')) && {
      status: 401,
      body: { code: 'revoked_token' },
    };
  expect((await connect(owner, keys)).status).toBe(201);
  expect(world.grantTypes()).toEqual(['client_credentials', 'refresh_token', 'client_credentials']);
});

it('deletes after an hour what a failed attempt or a crash left, and nothing else', async () => {
  const [failed, live] = [await Member.signUp(world.url), await world.connected('vk_ads')];
  world.tap.intercept = outage;
  await connect(failed, realKeys('vk_ads'));
  // As if a node had died while connecting, and another just before disconnecting.
  const store = world.nodes[0]!.app.get(CredentialStore);
  const { tenantId } = live.owner.session;
  await store.save(tenantId, 'unfinished', { ...realKeys('vk_ads'), sandbox: false });
  await store.reviewLater(tenantId, live.connection.id);

  world.clock.advance(HOUR_MS);
  await world.restart();
  await eventually(async () => {
    expect(await world.secretRows(failed)).toEqual([]);
    expect(await world.secretRows(live.owner)).toMatchObject([
      { connection_id: live.connection.id, review_at_ms: null },
      { slot: 'main' },
    ]);
  });
});
