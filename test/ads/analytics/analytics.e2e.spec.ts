import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { DAY_MS, HOUR_MS, MINUTE_MS, toMicros } from '#libs/kernel';
import { Member } from '../../support/clients.js';
import { useWorld } from '../../support/world.js';
import { WireTap } from '../wire-tap.js';

const PLATFORMS = ['google_ads', 'yandex_direct', 'vk_ads'];
const TOOLS = ['get_metrics', 'compare_platforms', 'build_report', 'find_anomalies'];
const ALL = { limit: 1_000 };

const world = useWorld();
const tap = new WireTap('');
let owner, agent, accounts;

beforeAll(async () => {
  tap.target = world.sandbox.url;
  world.nodes.unshift(await world.startNode({ SANDBOX_URL: await tap.listen() }));
  owner = await Member.signUp(world.url);
  for (const platform of PLATFORMS) {
    await owner.ok('POST', '/v1/connections', { platform, sandbox: true });
  }
  agent = await owner.newAgent({ access: 'read' });
  accounts = (await agent.result('list_accounts')).items;
});
afterEach(() => void (tap.intercept = () => undefined));
afterAll(() => tap.close());

function emptyCache() {
  world.clock.advance(MINUTE_MS + 1);
  tap.seen = [];
}

const totalOf = (items, valueOf) => items.reduce((total, item) => total + valueOf(item), 0n);
const spendOf = (items) => totalOf(items, ({ spend }) => toMicros(spend.amount));
const firstOn = (platform: string) => accounts.find((account) => account.platform === platform);

async function charged(call: () => Promise<unknown>) {
  const available = async () => toMicros((await agent.result('get_balance')).available.amount);
  const before = await available();
  const reply = await call();
  return { ...reply, fee: before - (await available()) };
}

describe('figures', () => {
  it('agree between tools, levels and periods', async () => {
    const { totals, gaps, items } = await agent.result('get_metrics', ALL);
    expect(gaps).toEqual([]);
    expect(new Set(items.map(({ accountId }) => accountId.split(':')[0]))).toEqual(
      new Set(PLATFORMS),
    );
    for (const [tool, args] of [
      ['get_metrics', { level: 'account', by: 'day' }],
      ['get_metrics', { level: 'account', by: 'week' }],
      ['compare_platforms', {}],
      ['build_report', {}],
    ]) {
      const other = await agent.result(tool, { ...args, ...ALL });
      expect(other.totals).toMatchObject(totals);
      for (const { currency, spend } of totals) {
        const inCurrency = other.items.filter((item) => item.spend.currency === currency);
        expect(spendOf(inCurrency)).toBe(toMicros(spend.amount));
      }
    }
  });

  it.each(PLATFORMS)('of groups and keywords add up to their campaign on %s', async (platform) => {
    const accountIds = [firstOn(platform).id];
    const [{ id }] = (
      await agent.result('list_campaigns', { accountId: accountIds[0], status: 'active' })
    ).items;
    const read = (level) =>
      agent.call('get_metrics', { level, accountIds, campaignIds: [id], ...ALL });
    const { totals } = (await read('campaign')).body;
    for (const level of platform === 'vk_ads' ? ['group'] : ['group', 'keyword']) {
      const { body } = await read(level);
      expect(body.totals).toEqual(totals);
      expect(body.items[0]).toMatchObject({ name: expect.any(String), campaignId: id });
    }
    if (platform === 'vk_ads')
      expect((await read('keyword')).body.code).toBe('level_not_supported');
  });

  const spendIn = {
    google_ads: (reply) =>
      (JSON.parse(reply).results ?? []).map((row) => row.metrics?.costMicros ?? 0),
    yandex_direct: (reply) =>
      reply.startsWith('Date')
        ? parse(reply, { delimiter: '\t', columns: true }).map((row) => row.Cost)
        : [],
    vk_ads: (reply) =>
      (JSON.parse(reply).items ?? []).flatMap(({ rows = [] }) =>
        rows.map(({ base }) => toMicros(base.spent)),
      ),
  };

  it.each(PLATFORMS)("equal %s's own replies, for both periods", async (platform) => {
    emptyCache();
    const { totals } = await agent.result('build_report', { accountIds: [firstOn(platform).id] });
    const replies = tap.seen
      .filter(({ status }) => status === 200)
      .map(({ reply }) => spendIn[platform](reply));
    const withSpend = replies.filter((amounts) => amounts.some((amount) => BigInt(amount) > 0n));
    expect(withSpend).toHaveLength(1);
    expect(spendOf([totals[0], totals[0].previous])).toBe(totalOf(withSpend[0], BigInt));
  });

  it("are asked for in each client account's own days", async () => {
    emptyCache();
    const reply = await agent.result('get_metrics', {
      level: 'account',
      platforms: ['google_ads'],
    });
    expect(reply.accounts.map(({ timeZone }) => timeZone)).toEqual(
      expect.arrayContaining(['Asia/Tokyo', 'America/New_York']),
    );
    for (const { id, timeZone, from, to, sandbox } of reply.accounts) {
      const today = new Date(world.clock.nowMs()).toLocaleDateString('sv', { timeZone });
      expect([Date.parse(today) - Date.parse(to), sandbox]).toEqual([DAY_MS, true]);
      const asked = tap.seen.filter(({ path }) => path.includes(id.split(':')[1]));
      expect(asked.map(({ body }) => body).join()).toContain(`BETWEEN '${from}' AND '${to}'`);
    }
  });
});

it("finds every platform's leak and incidents", async () => {
  const platformsOf = (items) => new Set(items.map(({ accountId }) => accountId.split(':')[0]));
  const { items } = await agent.result('build_report', ALL);
  for (const verdict of ['wasted', 'untracked']) {
    expect(platformsOf(items.filter((item) => item.verdict === verdict))).toEqual(
      new Set(PLATFORMS),
    );
  }
  expect(platformsOf((await agent.result('find_anomalies')).items)).toEqual(new Set(PLATFORMS));
});

describe('fees', () => {
  it('are charged when one platform is down and named, and not when all are', async () => {
    emptyCache();
    tap.intercept = ({ path }) => path.startsWith('/vk_ads') && { status: 503, body: '' };
    const fees = [];
    for (const tool of TOOLS) {
      const { body, fee } = await charged(() => agent.call(tool));
      expect(body.gaps).toMatchObject([{ platform: 'vk_ads', code: 'platform_unavailable' }]);
      expect(body.items.length).toBeGreaterThan(0);
      fees.push(fee);
    }
    expect(fees).toEqual([5_000n, 15_000n, 15_000n, 15_000n]);
    const onlyVk = () => agent.call('build_report', { platforms: ['vk_ads'] });
    expect(await charged(onlyVk)).toMatchObject({ status: 503, fee: 0n });
  });

  it('are not charged while a report is being built', async () => {
    emptyCache();
    tap.intercept = ({ path }) =>
      path.endsWith('/reports') && { status: 201, body: '', headers: { retryIn: '45' } };
    const { body, headers, fee } = await charged(() => agent.call('build_report'));
    expect([body.code, headers.get('retry-after'), fee]).toEqual(['report_not_ready', '45', 0n]);
  });

  it.each([{ from: '2026-02-30' }, { to: 'yesterday' }, { to: '2999-01-01' }])(
    'are not charged for the range %j',
    async (args) => {
      const { status, body, fee } = await charged(() => agent.call('get_metrics', args));
      expect([status, body.detail.split(':')[0], fee]).toEqual([400, Object.keys(args)[0], 0n]);
    },
  );
});

describe('the CSV link', () => {
  const statusOf = async (url: string) => (await fetch(url, { method: 'HEAD' })).status;

  it("serves all of its report's rows on any node, until the key is revoked", async () => {
    const { id } = firstOn('yandex_direct');
    const scoped = await owner.newAgent({ access: 'read', accountIds: [id] });
    const { csv, itemCount, totals } = await scoped.result('build_report', { limit: 1 });
    const onOtherNode = csv.url.replace(world.url, world.nodes[1].url);
    const download = await fetch(onOtherNode);
    expect(download.headers.get('content-type')).toBe('text/csv; charset=utf-8');
    const records = parse(Buffer.from(await download.arrayBuffer()), { bom: true, columns: true });
    expect(records.map(({ accountId }) => accountId)).toEqual(Array(itemCount).fill(id));
    expect(totalOf(records, ({ spend }) => toMicros(spend))).toBe(spendOf(totals));

    const token = csv.url.split('/').at(-1);
    const stored = [
      await world.events(owner.session.tenantId),
      await world.sql.query('SELECT token_hash FROM report_files'),
    ];
    expect(JSON.stringify(stored)).not.toContain(token);
    expect(await statusOf(csv.url.replace(token, '0'.repeat(64)))).toBe(404);
    await owner.ok('DELETE', `/v1/keys/${scoped.keyId}`);
    expect([await statusOf(csv.url), await statusOf(onOtherNode)]).toEqual([404, 404]);
  });

  it('expires after a day, and is then deleted', async () => {
    const { csv } = await agent.result('build_report');
    world.clock.advance(23 * HOUR_MS);
    expect(await statusOf(csv.url)).toBe(200);
    world.clock.advance(HOUR_MS);
    expect(await statusOf(csv.url)).toBe(404);
    await agent.result('build_report');
    expect(await world.sql.query('SELECT 1 FROM report_files')).toHaveLength(1);
  });

  it("makes way once its tenant has 200 newer ones, and never for another tenant's", async () => {
    const { csv } = await agent.result('build_report');
    const addNewer = (tenantId: string, count: number) =>
      world.sql.query(
        `INSERT INTO report_files SELECT gen_random_uuid(), $1, 'key', '', $2
         FROM generate_series(1, $3)`,
        [tenantId, world.clock.nowMs() + 2 * DAY_MS, count],
      );
    await addNewer('another', 300);
    await agent.result('build_report');
    expect(await statusOf(csv.url)).toBe(200);
    await addNewer(owner.session.tenantId, 199);
    const latest = await agent.result('build_report');
    expect([await statusOf(csv.url), await statusOf(latest.csv.url)]).toEqual([404, 200]);
    expect(await world.sql.query('SELECT 1 FROM report_files')).toHaveLength(500);
  });
});
