import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { DAY_MS, MINUTE_MS, toMicros } from '#libs/kernel';
import { WireTap } from '../ads/wire-tap.js';
import { Http, Member, PASSWORD } from '../support/clients.js';
import { callMcp } from '../support/mcp.js';
import { useWorld } from '../support/world.js';

const TEXT = { type: 'text', text: `Hi\n\n${'- '.repeat(20)}` };
const SPEND = { type: 'metric', query: { metrics: ['spend'] } };
const table = (query: object) => ({ type: 'table', query: { metrics: ['spend'], ...query } });

const world = useWorld({ env: { UNPAID_CALLS_PER_MINUTE: '600' } });
const tap = new WireTap('');
let owner, agent, accounts;

const connect = (member, platform: string) =>
  member.ok('POST', '/v1/connections', { platform, sandbox: true });

beforeAll(async () => {
  tap.target = world.sandbox.url;
  world.nodes.unshift(await world.startNode({ SANDBOX_URL: await tap.listen() }));
  owner = await Member.signUp(world.url);
  for (const platform of ['google_ads', 'yandex_direct', 'vk_ads']) await connect(owner, platform);
  agent = await owner.newAgent({ access: 'read' });
  accounts = (await agent.result('list_accounts')).items;
});
afterEach(() => void (tap.intercept = () => undefined));
afterAll(() => tap.close());

const create = (widgets: object[], extra = {}, by = agent) =>
  by.result('create_dashboard', { title: 'Week', widgets, ...extra });
const view = ({ id }, member = owner) => member.ok('GET', `/v1/dashboards/${id}`);
const share = ({ id }, member = owner, terms = {}) =>
  member.ok('POST', `/v1/dashboards/${id}/links`, { version: 1, ...terms });
const open = ({ url }) =>
  new Http(world.url).send('POST', '/v1/shared-dashboard', { token: url.split('#token=')[1] });
const firstOn = (platform: string) => accounts.find((account) => account.platform === platform);
const dateIn = (days: number) =>
  new Date(world.clock.nowMs() + days * DAY_MS).toISOString().slice(0, 10);

async function advance(ms: number) {
  world.clock.advance(ms);
  const login = { email: owner.email, password: PASSWORD };
  owner = new Member(world.url, await owner.ok('POST', '/v1/auth/login', login), owner.email);
}

describe('the tools', () => {
  it('keep every query to the clients named, and tell a member whose figures it holds', async () => {
    const agency = await Member.signUp(world.url);
    const [tea, other] = (await connect(agency, 'google_ads')).accounts;
    await agency.ok('PATCH', `/v1/accounts/${tea.id}`, { client: 'Tea' });
    await agency.ok('PATCH', `/v1/accounts/${other.id}`, { client: 'Other' });
    const writer = await agency.newAgent({ access: 'read' });
    const made = await create([TEXT, SPEND], { clients: [' tea '] }, writer);
    expect(await view(made, agency)).toMatchObject({
      clients: ['Tea'],
      accounts: [{ accountId: tea.id }],
    });

    const update = (change: object) =>
      writer.call('update_dashboard', { dashboardId: made.id, ...change });
    const stray = await update({ clients: ['Tea'], widgets: [table({ accountIds: [other.id] })] });
    expect(stray.body.detail).toContain(`${other.id} is not an account of these clients`);
    expect((await update({ clients: ['Tea'] })).body.detail).toContain('needs the widgets too');
    expect((await update({ clients: ['No'], widgets: [SPEND] })).body.code).toBe(
      'client_not_found',
    );
    await update({ widgets: [SPEND] });
    expect((await view(made, agency)).clients).toEqual(['Tea', 'Other']);
  });

  it('charge a read-only key one analysis for a dashboard, and nothing for the rest', async () => {
    const before = toMicros((await owner.balance()).available);
    const created = await callMcp(agent, 'create_dashboard', { title: 'Week', widgets: [TEXT] });
    const { id: dashboardId, url } = created.structuredContent;
    expect(url).toBe(`${world.url}/app/dashboards/${dashboardId}`);
    await agent.result('update_dashboard', { dashboardId, widgets: [TEXT, SPEND] });
    await owner.ok('PATCH', `/v1/dashboards/${dashboardId}`, { title: 'Month' });
    const shown = await view({ id: dashboardId });
    expect(shown.widgets.map(({ source }) => source)).toEqual(['agent', 'platforms']);
    const got = await agent.result('get_dashboard', { dashboardId });
    expect(got).toMatchObject({ title: 'Month', version: 3, period: { lastDays: 30 } });
    expect(got.widgets).toEqual([TEXT, SPEND]);
    expect((await agent.result('list_dashboards')).items).toMatchObject([{ widgetCount: 2 }]);
    await agent.result('delete_dashboard', { dashboardId });
    expect((await owner.ok('GET', '/v1/dashboards')).items).toEqual([]);
    expect(before - toMicros((await owner.balance()).available)).toBe(15_000n);
  });

  it('hide a dashboard from other keys and tenants, and from strangers', async () => {
    const { id } = await create([TEXT]);
    const link = await share({ id });
    const other = await world.newTenant();
    for (const key of [await owner.newAgent(), other.agent]) {
      expect((await key.result('list_dashboards')).items).toEqual([]);
      for (const [tool, args] of Object.entries({
        get: {},
        update: { title: 'Mine' },
        delete: {},
      })) {
        expect((await key.call(`${tool}_dashboard`, { dashboardId: id, ...args })).status).toBe(
          404,
        );
      }
    }
    const path = `/v1/dashboards/${id}`;
    for (const request of [
      ['GET', path],
      ['PATCH', path, { title: 'Mine' }],
      ['DELETE', path],
      ['GET', `${path}/links`],
      ['POST', `${path}/links`, { version: 1 }],
      ['DELETE', `/v1/dashboard-links/${link.id}`],
    ]) {
      expect((await other.owner.send(...request)).status).toBe(404);
      expect((await new Http(world.url).send(...request)).status).toBe(401);
    }
  });

  const pie = (rest: object) => ({ type: 'chart', chart: 'pie', ...rest });
  const own = (rows: unknown[][]) => ({ data: { columns: ['Channel', 'Leads'], rows } });
  it.each([
    ['type', { type: 'gauge' }],
    ['query.metrics', { type: 'metric', query: {} }],
    ['query.metrics.0', table({ metrics: ['profit'] })],
    ['text', { type: 'text', text: 'x'.repeat(8_001) }],
    ['text', { type: 'text' }],
    ['text', { type: 'text', text: `Hi\n${'- > 1. '.repeat(4)}deep` }],
    ['text', { type: 'text', text: '*a '.repeat(1_001) }],
    ['query', { type: 'chart' }],
    ['data', { ...SPEND, data: { value: 1 } }],
    ['query.metrics', pie({ query: { metrics: ['cpa'] } })],
    ['query.by', { ...table({ by: 'campaign' }), type: 'chart', chart: 'line' }],
    ['data.rows.1', { type: 'table', ...own([['Mail', 1], ['Search']]) }],
    ['data.rows.0', { type: 'chart', ...own([['Mail', '1,200']]) }],
    ['data.rows.0', pie(own([['Mail', -1]]))],
    ['query.accountIds', table({ accountIds: ['google_ads:1'] })],
  ])('name the widget whose %s is wrong', async (field, widget) => {
    const widgets = [TEXT, { title: 'Leads', ...widget }];
    const { status, body } = await agent.call('create_dashboard', { title: 'Week', widgets });
    expect(status).toBeLessThan(500);
    expect(body.detail).toContain(`widgets.1.${field}: in widget 2 ("Leads"): `);
  });

  it.each([
    [
      '"chartType". It takes type, title, text, chart, query, data',
      { widgets: [{ ...TEXT, chartType: 'line' }] },
    ],
    ['"groupBy". It takes metrics, by, top', { widgets: [table({ groupBy: 'day' })] }],
    ['expected array to have <=24', { widgets: Array(25).fill(TEXT) }],
    ['largest is widget 1', { widgets: Array(9).fill({ type: 'text', text: 'x'.repeat(8_000) }) }],
    ['either lastDays, or both', { period: { lastDays: 7, from: '2026-01-01' } }],
    ['at most 366 days', { period: { from: dateIn(-5), to: dateIn(400) } }],
    ['is in the future', { period: { from: dateIn(5), to: dateIn(6) } }],
    ['is after to', { period: { from: dateIn(-5), to: dateIn(-6) } }],
  ])('refuse with "%s"', async (words, wrong) => {
    const args = { title: 'Week', widgets: [TEXT], ...wrong };
    const { status, body } = await agent.call('create_dashboard', args);
    expect([status, body.detail]).toEqual([400, expect.stringContaining(words)]);
  });

  it('stop a key at 100 dashboards, even when its calls race', async () => {
    const { agent: key } = await world.newTenant();
    const call = () => key.call('create_dashboard', { title: 'Week', widgets: [TEXT] });
    const replies = await Promise.all(Array.from({ length: 102 }, call));
    const codes = replies.flatMap(({ body }) => body.code ?? []);
    expect(codes).toEqual(['too_many_dashboards', 'too_many_dashboards']);
  });

  it('do not let free updates fill the log', async () => {
    const key = await owner.newAgent();
    const { id: dashboardId } = await create([TEXT], {}, key);
    const widgets = Array(7).fill({ type: 'text', text: 'x'.repeat(8_000) });
    const statuses = [];
    for (let turn = 0; turn < 15; turn++) {
      statuses.push((await key.call('update_dashboard', { dashboardId, widgets })).status);
    }
    expect([statuses[0], statuses.at(-1)]).toEqual([200, 429]);
  });
});

describe('figures', () => {
  it('agree with get_metrics, currency by currency, however they are split', async () => {
    const metrics = ['spend', 'clicks', 'cpa', 'roas'];
    const splits = ['day', 'week', 'campaign', 'account', 'platform'];
    const tables = splits.map((by) => table({ metrics, by, ...(by === 'campaign' && { top: 2 }) }));
    const { days, widgets } = await view(await create([SPEND, ...tables]));
    const { totals } = await agent.result('get_metrics', days);
    expect(totals.length).toBeGreaterThan(1);
    for (const { panels } of widgets.slice(1)) {
      expect(panels.map((panel) => panel.totals)).toEqual(
        totals.map((total) => metrics.map((metric) => total[metric])),
      );
      for (const {
        rows,
        totals: [spend],
      } of panels) {
        const sum = rows.reduce((micros, row) => micros + toMicros(row[1].amount), 0n);
        expect(sum).toBe(toMicros(spend.amount));
      }
    }
    expect(widgets[3].panels[0]).toMatchObject({ rows: { length: 3 } });

    const back = (count: number) =>
      new Date(Date.parse(days.from) - count * DAY_MS).toISOString().slice(0, 10);
    const [earlier] = (await agent.result('get_metrics', { from: back(30), to: back(1) })).totals;
    expect(widgets[0].panels[0]).toMatchObject({
      previous: earlier.spend,
      change: expect.closeTo(totals[0].spend.amount / earlier.spend.amount - 1, 5),
    });
  });

  it('count only the campaigns that a query names', async () => {
    const [{ campaignId, name }] = (await agent.result('get_metrics')).items;
    const filter = { campaignIds: [campaignId] };
    const { days, widgets } = await view(
      await create([table(filter), { ...SPEND, query: { ...SPEND.query, campaignIds: ['404'] } }]),
    );
    const [{ spend }] = (await agent.result('get_metrics', { ...days, ...filter })).items;
    expect(widgets.map(({ panels }) => panels.map(({ rows }) => rows))).toEqual([
      [[[name, spend]]],
      [],
    ]);
  });

  it("take the agent's numbers as numbers or as text, and leave a table's ids alone", async () => {
    const data = {
      columns: ['Year', 'Id'],
      rows: [
        [2025, '007'],
        ['2026', 1.5],
        ['2027', null],
      ],
    };
    const loss = { type: 'metric', data: { value: -50, previous: -100 } };
    const { widgets } = await view(
      await create([{ type: 'chart', data }, { type: 'table', data }, loss]),
    );
    expect(widgets.map(({ panels }) => panels[0].rows.flat())).toEqual([
      ['2025', 7, '2026', 1.5, '2027', null],
      ['2025', '007', '2026', '1.5', '2027', ''],
      [],
    ]);
    expect(widgets[2]).toMatchObject({ source: 'agent', panels: [{ totals: [-50], change: 0.5 }] });
  });

  it("never reach beyond the key's scope, even once it is revoked", async () => {
    const [ours, theirs] = [firstOn('google_ads'), firstOn('vk_ads')];
    const key = await owner.newAgent({ accountIds: [ours.id] });
    const dashboard = await create([table({ by: 'account' })], {}, key);
    const widgets = [table({ accountIds: [theirs.id] })];
    const wider = await key.call('update_dashboard', { dashboardId: dashboard.id, widgets });
    expect(wider.body.code).toBe('out_of_scope');
    await owner.ok('DELETE', `/v1/keys/${key.keyId}`);
    expect(await view(dashboard)).toMatchObject({
      keyName: null,
      widgets: [{ panels: [{ rows: [[ours.name, expect.anything()]] }] }],
    });
  });

  it('take in no account that is connected later, and drop a disconnected one at once', async () => {
    const tenant = await world.newTenant();
    const [google] = (await tenant.owner.ok('GET', '/v1/connections')).items;
    const dashboard = await create([table({ by: 'platform' })], {}, tenant.agent);
    const link = await share(dashboard, tenant.owner);
    await connect(tenant.owner, 'vk_ads');
    const labels = (await open(link)).body.widgets[0].panels.map(({ rows }) => rows[0][0]);
    expect(new Set(labels)).toEqual(new Set(['Google Ads']));
    await tenant.owner.ok('DELETE', `/v1/connections/${google.id}`);
    expect((await open(link)).body.widgets).toMatchObject([
      { panels: [], missingAccounts: google.accounts.length, dataAt: null },
    ]);
  });

  it('survive a failing platform, and spare the platforms however often they are viewed', async () => {
    const dashboard = await create([SPEND, table({ platforms: ['google_ads'] })], {
      period: { lastDays: 9 },
    });
    const link = await share(dashboard);
    tap.intercept = ({ path }) => path.startsWith('/vk_ads') && { status: 400, body: {} };
    const onVk = accounts.filter(({ platform }) => platform === 'vk_ads');
    const broken = await view(dashboard);
    expect(broken.widgets.map((widget) => widget.missingAccounts)).toEqual([onVk.length, 0]);
    expect(broken.widgets[0].panels.length).toBeGreaterThan(1);
    expect(broken.accounts.filter(({ problem }) => problem).map(({ name }) => name)).toEqual(
      onVk.map(({ name }) => name),
    );
    expect(broken.accounts.find(({ problem }) => problem).problemCode).toBe('platform_refused');

    tap.intercept = () => undefined;
    tap.seen = [];
    await Promise.all(Array.from({ length: 20 }, () => open(link)));
    expect(tap.seen).toEqual([]);
    await advance(MINUTE_MS + 1);
    const [healed, untouched] = (await open(link)).body.widgets;
    expect([healed.missingAccounts, untouched]).toEqual([0, broken.widgets[1]]);
    expect(tap.seen.filter(({ path }) => !path.startsWith('/vk_ads'))).toEqual([]);
    await advance(15 * MINUTE_MS);
    expect((await open(link)).body.widgets[1].dataAt > untouched.dataAt).toBe(true);
  });
});

describe('a share link', () => {
  it('shows the widgets, and nothing about the tenant', async () => {
    const dashboard = await create([SPEND, table({}), TEXT]);
    const link = await share(dashboard);
    const { body } = await open(link);
    const { title, days, widgets } = await view(dashboard);
    expect(body).toEqual({ title, days, widgets });
    const { tenantId, memberId } = owner.session;
    for (const id of [tenantId, memberId, agent.keyId, ...accounts.map((each) => each.id)]) {
      expect(JSON.stringify(body)).not.toContain(id);
    }
    const token = link.url.split('#token=')[1];
    const kept = [await world.events(tenantId), await world.sql.query('SELECT * FROM tokens')];
    expect(JSON.stringify(kept)).not.toContain(token);
    expect((await new Http(world.url, token).send('GET', '/v1/dashboards')).status).toBe(401);
    expect((await new Http(world.url, token).send('GET', '/v1/tools')).status).toBe(401);
  });

  it('keeps the key from changing what a person shared, or was about to', async () => {
    const { id: dashboardId } = await create([TEXT]);
    const widen = () => agent.call('update_dashboard', { dashboardId, widgets: [table({})] });
    const link = await share({ id: dashboardId });
    expect((await widen()).body.code).toBe('dashboard_shared');
    expect((await agent.call('delete_dashboard', { dashboardId })).status).toBe(409);
    expect((await open(link)).body.widgets).toMatchObject([TEXT]);
    await owner.ok('DELETE', `/v1/dashboard-links/${link.id}`);
    expect((await open(link)).body.code).toBe('link_not_found');
    expect((await widen()).status).toBe(200);
    await expect(share({ id: dashboardId })).rejects.toThrow('dashboard_changed');
  });

  it("ends with its dashboard, its maker or its maker's role", async () => {
    const dashboard = await create([TEXT]);
    const [leaver, demoted] = [await owner.invite('approver'), await owner.invite('approver')];
    const links = await Promise.all([leaver, demoted, owner].map((by) => share(dashboard, by)));
    const statuses = () => Promise.all(links.map(async (link) => (await open(link)).status));
    const setRole = (role: string) =>
      owner.ok('PATCH', `/v1/members/${demoted.session.memberId}`, { role });
    await setRole('admin');
    await owner.ok('DELETE', `/v1/members/${leaver.session.memberId}`);
    expect(await statuses()).toEqual([404, 200, 200]);
    await setRole('viewer');
    await setRole('admin');
    expect(await statuses()).toEqual([404, 404, 200]);
    await owner.ok('DELETE', `/v1/dashboards/${dashboard.id}`);
    expect(await statuses()).toEqual([404, 404, 404]);
  });

  it('expires, while a rolling period moves on and a fixed one fills up', async () => {
    const rolling = await create([TEXT], { period: { lastDays: 7 } });
    const fixed = await create([TEXT], { period: { from: dateIn(-3), to: dateIn(1) } });
    const period = { from: dateIn(-3), to: dateIn(1) };
    expect((await view(fixed)).days).toEqual({ ...period, to: dateIn(0) });
    const link = await share(rolling, owner, { expiresInDays: 2 });
    expect((await open(link)).body.days).toEqual({ from: dateIn(-7), to: dateIn(-1) });
    await advance(2 * DAY_MS);
    expect((await open(link)).status).toBe(404);
    expect(await view(rolling)).toMatchObject({ shared: false, days: { to: dateIn(-1) } });
    expect((await view(fixed)).days).toEqual(period);
  });
});
