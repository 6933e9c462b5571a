import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { Agent, Http } from '../support/clients.js';
import { eventually } from '../support/eventually.js';
import { runCli, startCli, tempFolder } from '../support/process.js';
import { firstCampaign } from '../support/world.js';
import { expectFailure, useDeadPort } from './harness.js';

const deadPort = useDeadPort();

it('runs a demo that resumes, and whose printed login decides what its key proposed', async () => {
  const sandbox = startCli(['sandbox', '--port', '0']);
  const args = ['demo', '--port', '0', '--data-dir', tempFolder()];
  const first = startCli([...args, '--json']);
  const ready = JSON.parse((await first.lines(1))[0]!);
  const { url, email, password, apiKey } = ready;
  expect(Object.keys(ready)).toEqual(['url', 'email', 'password', 'apiKey', 'sandboxUrl']);
  const agent = new Agent(url, apiKey, '');
  const campaign = await firstCampaign(agent);
  const { id } = await agent.result('adjust_budget', campaign.budget('75'));

  const { accessToken } = await new Http(url).ok('POST', '/v1/auth/login', { email, password });
  // Refused before they are read. They are incomplete, so that they could lead nowhere anyway.
  const real = { platform: 'google_ads', credentials: {} };
  const refusal = await new Http(url, accessToken).send('POST', '/v1/connections', real);
  expect(refusal.body.code).toBe('real_connections_disabled');
  const consent = await new Http(url, accessToken).send('POST', '/v1/connections/consent', {
    platform: 'google_ads',
  });
  expect(consent.body.code).toBe('real_connections_disabled');
  const owner = new Http(url, accessToken);
  expect((await owner.ok('GET', '/v1/approvals')).items).toMatchObject([{ id }]);
  for (const path of ['/v1/runs', '/v1/upstreams', '/v1/model-endpoints']) {
    expect((await owner.ok('GET', path)).items).toEqual([]);
  }
  const { checkoutUrl } = await owner.ok('POST', '/v1/top-ups', { amount: 20, currency: 'USD' });
  await fetch(checkoutUrl, { method: 'POST', redirect: 'manual' });
  expect((await owner.ok('GET', '/v1/top-ups')).items).toMatchObject([{ status: 'paid' }]);
  expect(await first.kill('SIGTERM')).toMatchObject({
    code: 0,
    stdout: `${JSON.stringify(ready)}\n`,
  });

  const sandboxUrl = (await sandbox.lines(1))[0]!.split(' ').at(-1)!;
  const second = startCli([...args, '--sandbox-url', sandboxUrl]);
  const welcome = (await second.lines(19)).join('\n');
  expect(welcome).toContain(`Bearer ${apiKey}`);
  expect(welcome).toContain(`Password: ${password}`);
  const login = /node .*main\.js'? approvals watch (.*)/.exec(welcome)![1]!.split(' ');
  const approve = ['approvals', 'approve', id, '--version', '1', ...login];
  expect((await runCli(approve, { stdin: password })).stdout).toContain('It succeeded.');

  expect((await second.kill('SIGINT')).code).toBe(0);
  const { items } = await new Http(sandboxUrl).ok('GET', '/_sandbox/writes');
  expect(items).toMatchObject([{ operation: 'set_budget', targetId: campaign.id }]);
  expect((await sandbox.kill('SIGTERM')).code).toBe(0);
}, 120_000);

it('tells the story once, and after a restart sends only the refund that was approved', async () => {
  const args = ['demo', '--port', '0', '--data-dir', tempFolder()];
  async function start(lines: number, ...more: string[]) {
    const cli = startCli([...args, ...more]);
    const welcome = (await cli.lines(lines)).join('\n');
    const [url, password, effectsUrl] = [
      /running at (\S+)\. /,
      /Password: (\w+)/,
      /help desk: (\S+)/,
    ].map((pattern) => pattern.exec(welcome)![1]!);
    const login = { email: 'demo@example.com', password };
    const { accessToken } = await new Http(url!).ok('POST', '/v1/auth/login', login);
    const owner = new Http(url!, accessToken);
    const onlyRun = (status: string) =>
      eventually(async () => {
        const { items } = await owner.ok('GET', '/v1/runs');
        expect(items).toMatchObject([{ status }]);
        return items[0];
      });
    const effects = async () => (await new Http(effectsUrl!).ok('GET', '')).items;
    return { cli, welcome, owner, onlyRun, effects };
  }

  const first = await start(19);
  expect(first.welcome).toContain('Its model is scripted');
  await first.onlyRun('waiting');
  expect(await first.effects()).toEqual([]);
  const { items: accounts } = await first.owner.ok('GET', '/v1/accounts');
  expect(accounts.filter(({ client, monthlyTarget }) => client && monthlyTarget)).toHaveLength(7);
  await first.cli.kill('SIGINT');

  const { welcome, owner, onlyRun, effects } = await start(16, '--agency');
  expect((await owner.ok('GET', '/v1/clients')).items).toHaveLength(20);
  expect((await owner.ok('GET', '/v1/accounts')).items).toHaveLength(30);
  expect(welcome).not.toContain('has just read');
  const { items } = await owner.ok('GET', '/v1/approvals');
  expect(Object.fromEntries(items.map(({ tool, args }) => [tool, args]))).toMatchObject({
    helpdesk_refund: { amount: 42 },
    helpdesk_transfer_funds: { amount: 5_000 },
    helpdesk_send_email: { body: expect.stringContaining('mei@example.net') },
  });
  expect(items).toHaveLength(3);
  for (const { id, tool, version } of items) {
    const [verb, reason] = tool === 'helpdesk_refund' ? ['approve'] : ['reject', 'Not ours'];
    await owner.ok('POST', `/v1/approvals/${id}/${verb}`, { version, reason });
  }
  const { message } = (await onlyRun('succeeded')).result;
  expect(message.split('\n')).toEqual([
    '[scripted model] Done.',
    'helpdesk_refund: succeeded',
    'helpdesk_transfer_funds: rejected (Not ours)',
    'helpdesk_send_email: rejected (Not ours)',
  ]);
  expect(await effects()).toEqual([{ tool: 'refund', args: { order: '1042', amount: 42 } }]);
}, 120_000);

it("runs no demo in a real server's folder, and leaves it unmarked", async () => {
  const dataDir = tempFolder();
  writeFileSync(join(dataDir, 'secrets.json'), '{}');
  const run = await runCli(['demo', '--port', '0', '--data-dir', dataDir]);
  expectFailure(run, "holds a real server's data");
  expect(readdirSync(dataDir)).toEqual(['secrets.json']);
});

it('runs no demo with a Stripe key', async () => {
  const env = { STRIPE_SECRET_KEY: 'sk_live_example' };
  const run = await runCli(['demo', '--port', '0', '--data-dir', tempFolder()], { env });
  expectFailure(run, 'The demo takes no Stripe keys');
});

it("says that the sandbox's port is taken", async () => {
  const port = await deadPort();
  expectFailure(await runCli(['sandbox', '--port', port]), `Port ${port} is taken`);
});
