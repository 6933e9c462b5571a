import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { Platforms } from '../../../libs/ads/src/platforms.js';
import { PLATFORM_IDS } from '../../../libs/ads/src/registry.js';
import { Member } from '../../support/clients.js';
import { tempFolder } from '../../support/process.js';
import { firstCampaign, useWorld } from '../../support/world.js';

// The default settings. So only sandbox accounts may be connected in this file.
const DEFAULTS = Object.fromEntries(
  ['SANDBOX_URL', ...PLATFORM_IDS.map((id) => `${id.toUpperCase()}_BASE_URL`)].map((name) => [
    name,
    undefined,
  ]),
);
const world = useWorld({ env: { ...DEFAULTS, DATA_DIR: join(tempFolder(), 'data') } });

it("gives every platform's accounts, marked as sandbox, and keeps changes across a restart", async () => {
  const { owner, agent } = await world.newTenant();
  const campaign = await firstCampaign(agent);
  const approval = await agent.result('adjust_budget', campaign.budget('77'));
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'succeeded');
  for (const platform of PLATFORM_IDS) {
    await owner.ok('POST', '/v1/connections', { platform, sandbox: true });
  }

  await world.restart();
  const { items } = await agent.result('list_accounts');
  expect(new Set(items.map(({ platform }) => platform))).toEqual(new Set(PLATFORM_IDS));
  for (const { id: accountId, sandbox } of items) {
    const { status } = await agent.call('list_campaigns', { accountId });
    expect([accountId, sandbox, status]).toEqual([accountId, true, 200]);
  }
  const { accountId } = campaign.target;
  const campaigns = await agent.result('list_campaigns', { accountId });
  expect(campaigns.items.find(({ id }) => id === campaign.id).budget.amount).toBe('77.00');
});

it('listens on loopback, and is never where real credentials are sent', () => {
  const [{ app, sandboxUrl }] = world.nodes;
  expect(new URL(sandboxUrl).hostname).toBe('127.0.0.1');
  for (const id of PLATFORM_IDS) expect(app.get(Platforms).baseUrl(id, false)).toBeUndefined();
});

it('takes no credentials for sandbox accounts', async () => {
  const { owner, tenantId } = await world.newTenant();
  const credentials = { clientId: `sandbox-${tenantId}`, clientSecret: 'sandbox-secret' };
  const body = { platform: 'vk_ads', sandbox: true, credentials };
  expect((await owner.send('POST', '/v1/connections', body)).status).toBe(400);
});

it.each([
  ['a damaged state file', ''],
  ['a data folder that cannot be made', 'sandbox.state/data'],
])('works in spite of %s', async (_, dataDir) => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'sandbox.state'), 'damaged');
  const node = await world.startNode({ DATA_DIR: join(folder, dataDir) });
  const owner = await Member.signUp(node.url);
  const reply = await owner.send('POST', '/v1/connections', { platform: 'vk_ads', sandbox: true });
  await node.stop();
  expect(reply.status).toBe(201);
});
