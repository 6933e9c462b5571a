import { expect, it, jest } from '@jest/globals';
import { ScopeDirectory } from '#libs/identity';
import { HOUR_MS, MINUTE_MS, sha256 } from '#libs/kernel';
import { Member } from '../support/clients.js';
import { firstCampaign, useWorld } from '../support/world.js';

const world = useWorld({ nodes: 2 });

const works = async (agent) => {
  const replies = await Promise.all(world.nodes.map((node) => agent.on(node).call('get_balance')));
  return replies.map(({ status }) => status);
};

it('makes a key read-only unless asked otherwise', async () => {
  const { owner } = await world.newTenant();
  const agent = await owner.newAgent({ access: undefined });
  const campaign = await firstCampaign(agent);
  expect(await agent.call('adjust_budget', campaign.budget('61'))).toMatchObject({
    status: 403,
    body: { code: 'read_only_key' },
  });
});

it('shows a key once, and stores only its hash', async () => {
  const owner = await Member.signUp(world.url);
  const { key, ...listed } = await owner.ok('POST', '/v1/keys', { name: 'agent' });
  expect(key).toMatch(/^csk_[0-9a-f]{64}$/);
  expect((await owner.ok('GET', '/v1/keys')).items).toEqual([listed]);
  const rows = await world.sql.query('SELECT * FROM tokens WHERE subject_id = $1', [listed.id]);
  expect(rows).toMatchObject([{ hash: sha256(key) }]);
  expect(JSON.stringify(rows)).not.toContain(key.slice(4));
});

it('holds a key to its platforms and accounts', async () => {
  const directory = world.nodes[0].app.get(ScopeDirectory);
  jest.replaceProperty(directory, 'platforms', [...directory.platforms, 'elsewhere']);
  const { owner, agent } = await world.newTenant();
  const campaign = await firstCampaign(agent);
  const { items: accounts } = await agent.result('list_accounts');
  const other = accounts.find(({ id }) => id !== campaign.target.accountId);
  for (const [scope, visible] of [
    [{ platforms: ['elsewhere'] }, []],
    [{ accountIds: [other.id] }, [other]],
    [{ platforms: ['elsewhere'], accountIds: [campaign.target.accountId] }, []],
  ]) {
    const scoped = await owner.newAgent(scope);
    expect((await scoped.result('list_accounts')).items).toEqual(visible);
    expect((await scoped.call('adjust_budget', campaign.budget('61'))).body.code).toBe(
      'out_of_scope',
    );
  }
});

it.each([
  [{ platforms: [] }, 'platforms'],
  [{ platforms: ['myspace'] }, 'platforms'],
  [{ accountIds: [] }, 'accountIds'],
  [{ accountIds: ['google_ads:1'] }, 'accountIds'],
  [{ expiresAt: '2020-01-01T00:00:00Z' }, 'expiresAt'],
  [{ expiresAt: '2999-01-01T00:00:00' }, 'expiresAt'],
  [{ expiresAt: '9999-12-31T23:59:59-12:00' }, 'expiresAt'],
])('makes no key with %j', async (terms, field) => {
  const owner = await Member.signUp(world.url);
  const { body } = await owner.send('POST', '/v1/keys', { name: 'agent', ...terms });
  expect(body.detail).toMatch(new RegExp(`^${field}: `));
  const stored = "SELECT 1 FROM tokens WHERE kind = 'key' AND tenant_id = $1";
  expect(await world.sql.query(stored, [owner.session.tenantId])).toEqual([]);
});

it('ends a key at its expiry', async () => {
  const owner = await Member.signUp(world.url);
  const agent = await owner.newAgent({ expiresAt: new Date(world.clock.nowMs() + HOUR_MS) });
  world.clock.advance(HOUR_MS - MINUTE_MS);
  expect(await works(agent)).toEqual([200, 200]);
  world.clock.advance(MINUTE_MS);
  expect(await works(agent)).toEqual([401, 401]);
  expect((await agent.send('GET', '/v1/tools')).status).toBe(401);
});

it('ends a revoked key on every node, and cancels what it had pending', async () => {
  const { owner, agent } = await world.newTenant();
  const approval = await agent.result('adjust_budget', (await firstCampaign(agent)).budget('61'));
  expect(await works(agent)).toEqual([200, 200]);
  await owner.ok('DELETE', `/v1/keys/${agent.keyId}`);
  expect(await works(agent)).toEqual([401, 401]);
  expect((await owner.ok('GET', `/v1/approvals/${approval.id}`)).status).toBe('cancelled');
  expect(await owner.balance()).toEqual({ available: '9.995', reserved: '0.00' });
  expect((await owner.ok('GET', '/v1/keys')).items).toEqual([]);
});

it("lets an approver revoke only their own keys, and an admin anyone's", async () => {
  const owner = await Member.signUp(world.url);
  const [admin, approver] = [await owner.invite('admin'), await owner.invite('approver')];
  const [owners, approvers] = [await owner.newAgent(), await approver.newAgent()];
  const revoke = async (member, { keyId }) =>
    (await member.send('DELETE', `/v1/keys/${keyId}`)).status;
  expect(await revoke(approver, owners)).toBe(403);
  expect(await works(owners)).toEqual([200, 200]);
  expect(await revoke(approver, approvers)).toBe(204);
  expect(await revoke(admin, owners)).toBe(204);
  expect(await revoke(admin, owners)).toBe(404);
});
