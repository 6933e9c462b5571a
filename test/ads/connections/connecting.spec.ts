import { randomUUID } from 'node:crypto';
import { expect, it } from '@jest/globals';
import { startSandbox } from '#sandbox';
import { Member } from '../../support/clients.js';
import { firstCampaign, useWorld } from '../../support/world.js';

const world = useWorld();

const SANDBOX = { platform: 'google_ads', sandbox: true };

const real = (overrides = {}) => ({
  platform: 'google_ads',
  credentials: {
    clientId: 'sandbox-client',
    clientSecret: 'sandbox-secret',
    refreshToken: `sandbox-${randomUUID()}`,
    ...overrides,
  },
});

const connect = (member: Member, body: object) => member.send('POST', '/v1/connections', body);
const credentialRows = ({ session }: Member) =>
  world.sql.query('SELECT * FROM ad_credentials WHERE tenant_id = $1', [session.tenantId]);

it('adds sandbox accounts once, however many ask at the same time', async () => {
  const owner = await Member.signUp(world.url);
  const replies = await Promise.all([1, 2, 3].map(() => connect(owner, SANDBOX)));

  const { items } = await owner.ok('GET', '/v1/connections');
  expect(items).toMatchObject([
    { sandbox: true, accounts: [{ currency: 'USD' }, { currency: 'JPY' }, { currency: 'EUR' }] },
  ]);
  for (const reply of replies) expect(reply).toMatchObject({ status: 201, body: items[0] });
  expect((await (await owner.newAgent()).result('list_accounts')).items).toEqual(items[0].accounts);
});

it('keeps credentials out of the log and the replies, and encrypted in their table', async () => {
  const owner = await Member.signUp(world.url);
  const request = real();
  const { body } = await connect(owner, request);
  expect(body).toMatchObject({ sandbox: false, accounts: { length: 3 }, skipped: { length: 1 } });
  expect((await (await owner.newAgent()).result('list_campaigns')).items).not.toEqual([]);

  const everything = JSON.stringify([
    body,
    await owner.ok('GET', '/v1/connections'),
    await world.events(owner.session.tenantId),
    await credentialRows(owner),
  ]);
  for (const secret of Object.values(request.credentials)) expect(everything).not.toContain(secret);
});

it('replaces the credentials on reconnecting, and a waiting approval still runs', async () => {
  const owner = await Member.signUp(world.url);
  const request = real();
  await connect(owner, request);
  const agent = await owner.newAgent();
  const campaign = await firstCampaign(agent);
  const approval = await agent.result('adjust_budget', campaign.budget('60'));

  const { body } = await connect(owner, request);
  expect(await credentialRows(owner)).toMatchObject([{ connection_id: body.id }]);
  expect((await owner.ok('GET', '/v1/connections')).items).toMatchObject([{ id: body.id }]);
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'succeeded');
});

it.each([
  [{ platform: 'google_ads' }, 400, 'credentials'],
  [{ ...real(), sandbox: true }, 400, 'credentials'],
  [{ platform: 'myspace', sandbox: true }, 400, 'platform'],
  [real({ refreshToken: ' ' }), 400, 'credentials.refreshToken'],
  [real({ tokenUrl: 'http://127.0.0.1:1' }), 400, 'tokenUrl'],
  [real({ refreshToken: 'revoked' }), 409, 'invalid_grant'],
])('refuses a bad connection (%#), and stores nothing', async (body, status, cause) => {
  const owner = await Member.signUp(world.url);
  expect(await connect(owner, body)).toMatchObject({
    status,
    body: { detail: expect.stringContaining(cause) },
  });
  expect(await credentialRows(owner)).toEqual([]);
  expect((await owner.ok('GET', '/v1/connections')).items).toEqual([]);
});

it('lets neither an approver nor an agent connect', async () => {
  const { owner, agent } = await world.newTenant();
  expect((await connect(await owner.invite('approver'), real())).status).toBe(403);
  expect((await agent.send('POST', '/v1/connections', real())).status).toBe(401);
});

it('finds the same campaigns in a new sandbox at another address', async () => {
  const { agent } = await world.newTenant();
  const sandbox = await startSandbox({ port: 0 });
  const node = await world.startNode({ SANDBOX_URL: sandbox.url });
  try {
    expect(await agent.on(node).result('list_campaigns')).toEqual(
      await agent.result('list_campaigns'),
    );
  } finally {
    await Promise.all([node.stop(), sandbox.close()]);
  }
});
