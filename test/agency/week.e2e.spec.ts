import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { addDemoClients } from '../../apps/server/src/cli/demo-clients.js';
import { describeInBrowser, PHONE, useBrowser } from '../support/browser.js';
import { Http, Member, PASSWORD } from '../support/clients.js';
import { travel } from '../support/clock.js';
import { eventually } from '../support/eventually.js';
import { runCli } from '../support/process.js';
import { useWorld } from '../support/world.js';
import { askGoogle } from './google-side.js';

// About 10,000 tokens, which is what the tools promise for a page of the default size.
const MAX_REPLY_BYTES = 28_000;

/** The week is always the same one, in the time zone of the roster's Google accounts. */
const inWeek = (day: number, time: string) => `2026-06-${day}T${time}-05:00`;
const [MONDAY, TUESDAY, WEDNESDAY, FRIDAY, SUNDAY, NEXT_MONDAY] = [15, 16, 17, 19, 21, 22];
const travelTo = (day: number, time: string) => travel(Date.parse(inWeek(day, time)) - Date.now());

// The steps are in order, and each rests on those before it.
describeInBrowser("an agency's week", () => {
  beforeAll(() => travelTo(MONDAY, '08:00'));
  const world = useWorld();
  const { open, visit } = useBrowser();
  const mcp = new Client({ name: 'agency-agent', version: '1.0.0' });
  const replySizes: number[] = [];
  const until = inWeek(NEXT_MONDAY, '06:00:00');
  let owner, colleague, accounts, weekend;

  const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
  const sees = (within, text) => within.getByText(text).first().waitFor();
  const rowOf = (page, hasText) => page.getByRole('listitem').filter({ hasText });
  const writes = async () => (await world.control('GET', 'writes')).items;

  async function call(name: string, args: Record<string, unknown> = {}) {
    const { isError, content, structuredContent } = await mcp.callTool({ name, arguments: args });
    const [{ text }] = content;
    if (isError) throw new Error(`${name}: ${text}`);
    replySizes.push(Buffer.byteLength(text));
    return structuredContent;
  }

  async function campaignOf(client: string, search: string) {
    const [{ accountId, id }] = (await call('list_campaigns', { client, search })).items;
    return { accountId, campaignId: id };
  }

  function atGoogle({ accountId, campaignId }, fields: string, from = 'campaign') {
    const isRoster = !accounts.find(({ id }) => id === accountId).name.startsWith('Hillside');
    const user = `${isRoster ? 'roster-' : ''}${owner.session.tenantId}`;
    const query = `SELECT campaign.id, ${fields} FROM ${from} WHERE campaign.id = ${campaignId}`;
    return askGoogle(world, user, accountId, query);
  }

  const logIn = ({ email }) =>
    new Http(world.url).send('POST', '/v1/auth/login', { email, password: PASSWORD });
  const signedIn = async (member) =>
    new Member(world.url, (await logIn(member)).body, member.email);

  /** Moves on, and waits for the hourly check that is then due. Nobody asks for it. */
  async function later(day: number, time: string) {
    travelTo(day, time);
    owner = await signedIn(owner);
    return checkedSince(Date.parse(inWeek(day, time)));
  }

  const checkedSince = (sinceMs: number) =>
    eventually(async () => {
      const watch = await owner.ok('GET', '/v1/watch');
      expect(Date.parse(watch.lastCheckAt)).toBeGreaterThanOrEqual(sinceMs);
      return watch;
    }, 40_000);

  /** A person reads the card and approves it, and the agent learns how it ended. */
  async function approve(approval, member, facts: (string | RegExp)[]) {
    expect(approval.status).toBe('pending');
    const page = await open(member, `/approvals/${approval.id}`);
    const card = page.getByRole('article');
    for (const fact of facts) await sees(card, fact);
    const before = (await writes()).length;
    await press(card, 'Approve');
    const ended = await call('get_approval', { approvalId: approval.id, waitSeconds: 20 });
    expect(ended.status).toBe('succeeded');
    return (await writes()).slice(before);
  }

  beforeAll(async () => {
    owner = await Member.signUp(world.url);
    for (const platform of ['google_ads', 'yandex_direct', 'vk_ads']) {
      await owner.ok('POST', '/v1/connections', { platform, sandbox: true });
    }
    await addDemoClients(world.url, { email: owner.email, password: PASSWORD }, true);
    accounts = (await owner.ok('GET', '/v1/accounts')).items;
    colleague = await owner.invite('approver');
    const { token } = await owner.newAgent();
    await mcp.connect(new StreamableHTTPClientTransport(new URL(`${world.url}/mcp/${token}`)));
  }, 60_000);
  afterAll(() => mcp.close());

  it('Monday: two tool calls review every client and name the problems', async () => {
    const clients = new Set(accounts.map(({ client }) => client.label));
    expect([accounts.length, clients.size]).toEqual([30, 20]);
    const bakery = accounts.find(
      ({ platform, name }) => platform === 'yandex_direct' && name.includes('Колосок'),
    );
    const { platform, id } = bakery;
    await world.control('POST', 'funds', { platform, accountId: id.split(':')[1], amount: '9000' });
    const bikes = accounts.find(({ name }) => name === 'Alder Bikes');
    await owner.ok('PATCH', `/v1/accounts/${bikes.id}`, { monthlyTarget: 100 });
    // The readings that set the targets are kept for a minute.
    travelTo(MONDAY, '08:10');

    const report = await call('build_report', { groupBy: 'client' });
    const anomalies = await call('find_anomalies');

    expect(Math.max(...replySizes)).toBeLessThanOrEqual(MAX_REPLY_BYTES);
    for (const { gaps, nextCursor, totals } of [report, anomalies]) {
      expect({ gaps, nextCursor }).toEqual({ gaps: [], nextCursor: null });
      expect(totals.reduce((count, total) => count + total.accounts, 0)).toBe(30);
    }
    expect(new Set(report.items.map(({ client }) => client))).toEqual(clients);
    const lineOf = (label: string) => report.items.find(({ client }) => client === label);
    expect(lineOf('Alder Bikes').pace.verdict).toBe('target_exceeded');
    expect(lineOf(bakery.name).lowFundsDaysLeft).toEqual({ [id]: expect.any(Number) });
    const wasting = report.items.filter(({ worstCampaign }) => worstCampaign?.verdict === 'wasted');
    expect(wasting.map(({ client, worstCampaign }) => [client, worstCampaign.name])).toEqual(
      expect.arrayContaining([
        ['Hillside Tea', 'Search: Teaware'],
        ['Мебельная фабрика «Дубрава»', 'Поиск: Конкуренты'],
        ['Мебель «Северный дуб»', 'Офисные кресла: широкая аудитория'],
      ]),
    );
    expect(anomalies.items.map(({ client, name, kind }) => [client, name, kind])).toEqual(
      expect.arrayContaining([
        ['Hillside Tea', 'Search: Matcha', 'cpc_jump'],
        ['Hillside Tea', 'Search: Subscriptions', 'conversion_drop'],
        ['Мебельная фабрика «Дубрава»', 'Поиск: Кухни на заказ', 'conversion_drop'],
        ['Мебельная фабрика «Дубрава»', 'РСЯ: Диваны', 'spend_spike'],
        ['Школа языков «Лингва Парк»', 'Английский для взрослых', 'cpc_jump'],
        ['Мебель «Северный дуб»', 'Детские кровати: продажи', 'conversion_drop'],
        ['Мебель «Северный дуб»', 'Ретаргетинг: брошенные корзины', 'spend_spike'],
      ]),
    );
  });

  it('overnight: the watch catches a spike, and a person pauses it from a phone', async () => {
    const tents = await campaignOf('Dunmore Outdoor', 'Tents');
    const { campaignId } = tents;
    const spikesIn = ({ findings }) =>
      findings.filter(({ kind, campaign }) => kind === 'spike' && campaign.id === campaignId);
    travelTo(TUESDAY, '00:30');
    owner = await signedIn(owner);
    const desk = await open(owner, '/watch');
    await press(desk, 'Turn on');
    await press(desk.getByRole('dialog'), 'Turn on');
    await sees(desk, 'Watching 30 accounts');
    await desk.close();
    expect(spikesIn(await checkedSince(0))).toEqual([]);

    await world.control('POST', 'spikes', { platform: 'google_ads', campaignId, times: 6 });
    const watch = await later(TUESDAY, '02:00');
    expect(watch.unchecked).toEqual([]);
    expect(spikesIn(watch)).toMatchObject([{ pause: { status: 'pending' } }]);
    expect(await writes()).toEqual([]);

    const phone = await open(owner, '/watch', PHONE);
    await rowOf(phone, 'Search: Tents').getByRole('link', { name: 'Review the pause' }).tap();
    await sees(phone, 'Found by the night watch');
    await sees(phone.getByRole('article'), 'Dunmore Outdoor');
    await press(phone.getByRole('article'), 'Approve');
    await sees(phone, 'The change was made');
    expect(await writes()).toMatchObject([{ operation: 'pause', targetId: campaignId }]);
    expect(await atGoogle(tents, 'campaign.status')).toMatchObject([
      { campaign: { status: 'PAUSED' } },
    ]);
  });

  it('Wednesday: wasted queries are found and blocked, and converting ones are spared', async () => {
    await later(WEDNESDAY, '10:00');
    const client = 'Hillside Tea';
    const wasted = () =>
      call('get_search_terms', { clients: [client], show: 'wasted', contains: 'green tea' });
    const isJunk = ({ query }) => /\b(diy|jobs)\b/.test(query);
    const junk = (await wasted()).items.filter(isJunk);
    expect(junk).toMatchObject(Array(2).fill({ client, campaign: { name: 'Search: Loose leaf' } }));
    const target = { accountId: junk[0].accountId, campaignId: junk[0].campaignId };
    const block = (phrases) =>
      call('add_negative_keywords', { ...target, phrases, reason: 'They spend and never sell' });
    const negatives = async () =>
      (await atGoogle(target, 'campaign_criterion.keyword.text', 'campaign_criterion')).map(
        ({ campaignCriterion }) => campaignCriterion.keyword.text,
      );
    const before = await negatives();

    const tooWide = await block(['diy', 'jobs', 'samples']);
    expect(tooWide.preview.warnings.join()).toContain('green tea samples pack');
    await call('cancel_approval', { approvalId: tooWide.id });
    await approve(await block(['diy', 'jobs']), owner, ['Add 2 negative keywords', client]);

    expect(await negatives()).toEqual([...before, 'diy', 'jobs']);
    expect((await wasted()).items.filter(isJunk)).toEqual([]);
  });

  it('Wednesday: one approval, by a colleague, changes 200 bids', async () => {
    const target = await campaignOf('Hillside Tea', 'Katalog');
    const { keywords } = await call('get_campaign', { ...target, limit: 200 });
    const bids = keywords.map(({ groupId, id }, at) => ({
      groupId,
      keywordId: id,
      amount: `0.${60 + (at % 20)}`,
    }));
    expect(bids).toHaveLength(200);
    const bidsAtGoogle = async () => {
      const fields = 'ad_group_criterion.criterion_id, ad_group_criterion.effective_cpc_bid_micros';
      const rows = await atGoogle(target, fields, 'ad_group_criterion');
      return Object.fromEntries(
        rows.map(({ adGroupCriterion: row }) => [row.criterionId, row.effectiveCpcBidMicros]),
      );
    };
    const before = await bidsAtGoogle();

    const reason = 'The long tail pays too much for a click';
    const approval = await call('adjust_bid', { ...target, bids, currency: 'EUR', reason });
    expect(replySizes.at(-1)).toBeLessThanOrEqual(MAX_REPLY_BYTES);
    colleague = await signedIn(colleague);
    expect(await approve(approval, colleague, [/200 bids/])).toHaveLength(200);

    const wanted = bids.map(({ keywordId, amount }) => [keywordId, `${amount.slice(2)}0000`]);
    expect(await bidsAtGoogle()).toEqual({ ...before, ...Object.fromEntries(wanted) });
  });

  it("Friday: a client's dashboard opens without a login, and shows no other client", async () => {
    await later(FRIDAY, '15:00');
    const client = 'Пекарня «Колосок»';
    const { id } = await call('create_dashboard', {
      title: 'June so far',
      clients: [client],
      widgets: ['account', 'campaign'].map((by) => ({
        type: 'table',
        query: { metrics: ['spend', 'conversions'], by },
      })),
    });
    const page = await open(owner, `/dashboards/${id}`);
    await press(page, 'Share');
    await sees(page, 'It shows the figures of 1 client');
    await press(page, 'Create link');
    const link = await page.getByRole('group', { name: 'The new link' }).locator('pre').innerText();

    const guest = await visit('about:blank');
    const figures = guest.waitForResponse('**/v1/shared-dashboard');
    await guest.goto(link);
    for (const text of [client, 'Поиск: Пироги', 'Капкейки: продажи']) await sees(guest, text);
    const received = (await (await figures).text()) + (await guest.content());
    const others = accounts.filter((account) => account.client.label !== client);
    expect(others).toHaveLength(28);
    const traces = others.flatMap((account) => [account.client.label, account.id]);
    expect(traces.filter((trace) => received.includes(trace))).toEqual([]);
    // Two accounts and their six campaigns, and each table's head and total.
    expect(await guest.getByRole('row').count()).toBe(2 + 6 + 4);
  });

  const weekendBudget = async () =>
    (await atGoogle(weekend, 'campaign_budget.amount_micros'))[0].campaignBudget.amountMicros;

  it('Friday: a budget is raised for the weekend', async () => {
    weekend = await campaignOf('Fernhill Pets', 'Dog Beds');
    expect(await weekendBudget()).toBe('140000000');
    const approval = await call('adjust_budget', {
      ...weekend,
      amount: '180',
      currency: 'USD',
      period: 'daily',
      until,
      reason: 'The sale runs this weekend',
    });
    await approve(approval, owner, ['$180.00', 'Temporary: goes back to $140.00 per day']);
    expect(await weekendBudget()).toBe('180000000');
  });

  it('Friday: a member is removed, and is locked out at once', async () => {
    colleague = await signedIn(colleague);
    const target = await campaignOf('Elmstead Books', 'Book Boxes');
    const waiting = await call('manage_campaign', {
      ...target,
      action: 'pause',
      reason: 'Sold out',
    });
    const theirs = await open(colleague, `/approvals/${waiting.id}`);
    await theirs.getByRole('button', { name: 'Approve', exact: true }).waitFor();

    const page = await open(owner, '/members');
    await press(rowOf(page, colleague.email), 'Remove');
    await press(page.getByRole('dialog'), 'Remove');

    await theirs.getByRole('heading', { name: 'Sign in' }).waitFor();
    expect((await colleague.decide('approve', waiting)).status).toBe(401);
    expect((await logIn(colleague)).status).toBe(401);
    await owner.reaches(waiting, 'pending');
  });

  it('the next Monday: the budget goes back on time, with nobody asked', async () => {
    await later(SUNDAY, '23:00');
    expect(await weekendBudget()).toBe('180000000');
    travelTo(NEXT_MONDAY, '05:59:59');
    await eventually(async () => expect(await weekendBudget()).toBe('140000000'), 40_000);
    const [, { atMs }] = await world.writesTo(weekend.campaignId);
    expect(atMs).toBeGreaterThanOrEqual(Date.parse(until));
  });

  it('the platforms saw nothing else, and the export of the week verifies', async () => {
    expect((await writes()).map(({ operation }) => operation)).toEqual([
      'pause',
      ...Array(2).fill('add_negative'),
      ...Array(200).fill('set_bid'),
      ...Array(2).fill('set_budget'),
    ]);
    owner = await signedIn(owner);
    await eventually(async () => expect((await call('list_changes')).items).toHaveLength(5));

    const page = await open(owner, '/audit');
    const key = page.getByRole('group', { name: 'Fingerprint of the signing key' }).locator('pre');
    const [file] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
    const args = ['audit', 'verify', await file.path(), '--public-key', await key.innerText()];
    const { code, stdout } = await runCli(args);
    expect(stdout).toMatch(/^Verified: all \d+ events/);
    expect(stdout).toContain('Every execution was allowed: 1 by revert, 4 by person.');
    expect(code).toBe(0);
  });
});
