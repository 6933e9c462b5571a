import { expect, it } from '@jest/globals';
import { PLATFORM_IDS } from '../../../libs/ads/src/registry.js';
import { type Member, PASSWORD } from '../../support/clients.js';
import { runCli } from '../../support/process.js';
import type { Seen } from '../wire-tap.js';
import { useTappedWorld } from './tapped-world.js';

const world = useTappedWorld();

const check = (member: Member, ...args: string[]) =>
  runCli(['check-connection', ...args, '--url', member.url, '--email', member.email], {
    stdin: PASSWORD,
  });

/** From now on, repeats the platform's earlier answers to these requests, with a change. */
function replay(isChosen: (seen: Seen) => boolean, change: (reply: string) => string) {
  const earlier = world.tap.seen.filter(isChosen);
  world.tap.intercept = ({ path, body }) => {
    const same = earlier.find((seen) => seen.path === path && seen.body === body);
    return same && { status: 200, body: change(same.reply!) };
  };
}

it.each(PLATFORM_IDS)('runs every read on %s, and changes nothing', async (platform) => {
  const { owner, connection } = await world.connected(platform);
  const observe = () =>
    Promise.all([world.control('GET', 'writes'), world.events(owner.session.tenantId)]);
  const before = await observe();
  const { code, stdout } = await check(owner, connection.id, '--json');

  const { items } = JSON.parse(stdout);
  expect(items.map(({ id }) => id)).toEqual(
    [connection, ...connection.accounts].map(({ id }) => id),
  );
  const reads = items.flatMap((item) => item.reads);
  // That emulator has a Campaign Wizard campaign, which is in reports and in no list.
  const odd = platform === 'yandex_direct' ? [/^Rows for unknown campaigns: \d+$/] : [];
  const unexpected = reads.filter(({ outcome }) => !['ok', 'skipped'].includes(outcome));
  expect(unexpected.flatMap(({ details }) => details)).toEqual(
    odd.map((words) => expect.stringMatching(words)),
  );
  const done = reads.filter(({ outcome }) => outcome === 'ok');
  expect(done.map(({ read }) => read.replace(/( of)? \d+$/, ''))).toEqual(
    expect.arrayContaining([
      'accounts',
      'campaigns',
      'campaign',
      'groups',
      'keywords',
      'ads',
      'read-back',
      'metrics by campaign',
      'metrics by group',
      'landing pages',
      'funds',
      'amount units',
    ]),
  );
  expect([code, await observe()]).toEqual([odd.length > 0 ? 2 : 0, before]);
});

it('reports an unknown status, and exits with 2', async () => {
  const { owner, account } = await world.connected('vk_ads');
  await owner.ok('GET', `/v1/accounts/${account.id}/check`);
  replay(
    ({ path }) => path.includes('/v2/ad_plans.json'),
    (reply) => reply.replace('"status":"blocked"', '"status":"dormant"'),
  );
  const { code, stdout } = await check(owner, account.id);
  expect(stdout).toMatch(/^- differs: campaigns\. Unknown status: \d+$/m);
  expect(stdout).toMatch(/^- ok: funds$/m);
  expect(code).toBe(2);
});

it('reports metric rows for a campaign that is not listed', async () => {
  const { owner, account } = await world.connected('google_ads');
  const [{ id }] = await world.read(owner, account.id);
  await owner.ok('GET', `/v1/accounts/${account.id}/check`);
  replay(
    ({ body }) => body.includes('metrics.clicks'),
    (reply) => reply.replaceAll(id, '404'),
  );
  expect((await owner.ok('GET', `/v1/accounts/${account.id}/check`)).reads).toContainEqual({
    read: 'metrics by campaign',
    outcome: 'differs',
    details: ['Rows for unknown campaigns: 404'],
  });
});

it('gives the path of what is unreadable, and goes on after a failure', async () => {
  const { owner, account } = await world.connected('vk_ads');
  world.tap.intercept = ({ path }) =>
    (path.includes('/ad_groups.json') && { status: 200, body: { count: 1, items: [{}] } }) ||
    (path.includes('/statistics/') && { status: 403, body: {} });
  const { reads } = await owner.ok('GET', `/v1/accounts/${account.id}/check`);
  const first = (name: string) => reads.find(({ read }) => read.startsWith(name));
  expect([first('groups of'), first('metrics'), first('funds')]).toMatchObject([
    { outcome: 'differs', details: [expect.stringContaining('items.0.id')] },
    { outcome: 'failed', details: [expect.stringContaining('platform_access_denied')] },
    { outcome: 'ok' },
  ]);
});

it('reports accounts that the grant no longer reaches', async () => {
  const { owner, connection, account } = await world.connected('google_ads');
  world.tap.intercept = ({ path }) => path.includes('listAccessible') && { status: 200, body: {} };
  expect((await owner.ok('GET', `/v1/connections/${connection.id}/check`)).reads).toMatchObject([
    { outcome: 'differs', details: [expect.stringContaining(`No longer reached: ${account.id}`)] },
  ]);
});

it('fails in one line for a wrong id, and for a member who may not manage connections', async () => {
  const { owner } = await world.connected('google_ads');
  const approver = await owner.invite('approver');
  const runs = await Promise.all([check(owner, 'nothing'), check(approver)]);
  expect(runs).toMatchObject([
    { code: 1, stderr: expect.stringContaining('"nothing" names no connection') },
    { code: 1, stderr: expect.stringContaining('manage_connections') },
  ]);
});
