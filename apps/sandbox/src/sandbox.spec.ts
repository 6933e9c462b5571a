import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { type Sandbox, startSandbox } from './index.js';

let sandbox: Sandbox;
let user: Awaited<ReturnType<typeof signIn>>;

async function send(path: string, body?: object, headers = {}) {
  const reply = await fetch(sandbox.url + path, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...headers },
    body: body && JSON.stringify(body),
  });
  return { status: reply.status, body: await reply.json() };
}

async function signIn(refreshToken: string) {
  const form = {
    grant_type: 'refresh_token',
    refresh_token: refreshToken,
    client_id: 'sandbox-client',
    client_secret: 'sandbox-secret',
  };
  const reply = await fetch(`${sandbox.url}/google_ads/token`, {
    method: 'POST',
    body: new URLSearchParams(form),
  });
  const authorization = `Bearer ${(await reply.json()).access_token}`;
  const { body } = await send('/google_ads/v26/customers:listAccessibleCustomers', undefined, {
    authorization,
  });
  const managerId = body.resourceNames[0].split('/')[1];
  const customer = `customers/${BigInt(managerId) + 1n}`;
  const call = (
    method: string,
    request: object,
    headers: object = { 'login-customer-id': managerId },
  ) => send(`/google_ads/v26/${customer}/${method}`, request, { authorization, ...headers });
  const rows = async (query: string) => (await call('googleAds:search', { query })).body.results;
  const [first] = await rows(
    'SELECT campaign.id, campaign_budget.amount_micros FROM campaign LIMIT 1',
  );
  return { customer, call, rows, ...first };
}

const codeOf = ({ body }) => Object.values(body.error.details[0].errors[0].errorCode)[0];
const pause = (resourceName: string) => ({
  update: { resourceName, status: 'PAUSED' },
  updateMask: 'status',
});
const control = (route: string, body: object) =>
  send(`/_sandbox/${route}`, { platform: 'google_ads', ...body });
const writes = async () => (await send('/_sandbox/writes')).body.items;

beforeEach(async () => {
  sandbox = await startSandbox({ port: 0 });
  user = await signIn('sandbox-one');
});
afterEach(() => sandbox.close());

describe('search', () => {
  it('selects, filters, orders and limits', async () => {
    const rows = await user.rows(
      `select campaign.name, campaign.status, campaign_budget.amount_micros FROM campaign
       WHERE campaign.status NOT IN ('PAUSED', "REMOVED") AND campaign_budget.amount_micros > 50000000
       ORDER BY campaign_budget.amount_micros DESC, campaign.name LIMIT 2`,
    );
    const resourceName = expect.stringContaining(user.customer);
    expect(rows).toEqual([
      {
        campaign: { resourceName, name: 'Search: Matcha', status: 'ENABLED' },
        campaignBudget: { resourceName, amountMicros: '120000000' },
      },
      {
        campaign: { resourceName, name: 'Gifts: Cards', status: 'ENABLED' },
        campaignBudget: { resourceName, amountMicros: '80000000' },
      },
    ]);
  });

  it('has no results key for no rows, and both spellings of no bid', async () => {
    expect(
      await user.rows("SELECT campaign.name FROM campaign WHERE campaign.name = 'it\\'s'"),
    ).toBeUndefined();
    const rows = await user.rows(
      'SELECT ad_group_criterion.cpc_bid_micros FROM ad_group_criterion LIMIT 3',
    );
    expect(rows.map((row) => row.adGroupCriterion.cpcBidMicros)).toEqual([
      '1500000',
      undefined,
      '0',
    ]);
  });

  it.each([
    [{ query: 'SELECT campaign.start_date FROM campaign' }, 'UNRECOGNIZED_FIELD'],
    [{ query: 'SELECT * FROM campaign' }, 'UNEXPECTED_INPUT'],
    [
      { query: 'SELECT campaign.id FROM campaign WHERE campaign.id = 1 OR campaign.id = 2' },
      'UNEXPECTED_INPUT',
    ],
    [
      { query: 'SELECT campaign.id FROM campaign WHERE campaign.id IN ()' },
      'PROHIBITED_EMPTY_LIST_IN_CONDITION',
    ],
    [
      { query: "SELECT campaign.id FROM campaign WHERE campaign.name = 'a'" },
      'EXPECTED_REFERENCED_FIELD_IN_SELECT_CLAUSE',
    ],
    [
      { query: "SELECT campaign.name FROM campaign WHERE campaign.name = 'a\nb'" },
      'PROHIBITED_NEWLINE_IN_STRING',
    ],
    [
      { query: 'SELECT segments.date, metrics.clicks FROM campaign' },
      'EXPECTED_FILTERS_ON_DATE_RANGE',
    ],
    [
      { query: 'SELECT segments.conversion_action, metrics.cost_micros FROM campaign' },
      'PROHIBITED_SEGMENT_WITH_METRIC_IN_SELECT_OR_WHERE_CLAUSE',
    ],
    [{ query: 'SELECT metrics.clicks FROM ad_group_criterion' }, 'UNRECOGNIZED_FIELD'],
    [{ query: 'SELECT campaign.id FROM campaign', pageSize: 1000 }, 'PAGE_SIZE_NOT_SUPPORTED'],
    [{ query: 'SELECT campaign.id FROM campaign', pageToken: '2.x' }, 'INVALID_PAGE_TOKEN'],
  ])('refuses %j', async (request, code) => {
    expect(codeOf(await user.call('googleAds:search', request))).toBe(code);
  });

  it('reaches a client only through its manager', async () => {
    const reply = await user.call(
      'googleAds:search',
      { query: 'SELECT campaign.id FROM campaign' },
      {},
    );
    expect([reply.status, codeOf(reply)]).toEqual([403, 'USER_PERMISSION_DENIED']);
  });
});

describe('mutate', () => {
  it('applies all operations or none', async () => {
    const operations = [pause(user.campaign.resourceName), pause(`${user.customer}/campaigns/1`)];
    expect(codeOf(await user.call('campaigns:mutate', { operations }))).toBe('RESOURCE_NOT_FOUND');
    expect(await writes()).toEqual([]);
  });

  it('trap: takes a remove only as a plain name', async () => {
    const { resourceName } = user.campaign;
    const remove = (operation: object) =>
      user.call('campaigns:mutate', { operations: [operation] });
    expect((await remove({ remove: { resourceName } })).status).toBe(400);
    expect((await remove({ resourceName })).status).toBe(400);
    expect(codeOf(await remove({}))).toBe('OPERATION_REQUIRED');
    expect(await writes()).toEqual([]);
  });

  it("switches a campaign's strategy when another strategy's amount is written", async () => {
    const update = {
      resourceName: user.campaign.resourceName,
      targetCpa: { targetCpaMicros: '5000000' },
    };
    const write = (updateMask: string) =>
      user.call('campaigns:mutate', { operations: [{ update, updateMask }] });
    expect(codeOf(await write('targetCpa'))).toBe('FIELD_HAS_SUBFIELDS');
    await write('targetCpa.targetCpaMicros');
    expect(
      await user.rows('SELECT campaign.bidding_strategy_type FROM campaign LIMIT 1'),
    ).toMatchObject([{ campaign: { biddingStrategyType: 'TARGET_CPA' } }]);
  });

  it('trap: removes for good, and leaves the groups enabled', async () => {
    const { resourceName } = user.campaign;
    await user.call('campaigns:mutate', { operations: [{ remove: resourceName }] });
    expect(
      await user.rows('SELECT campaign.status, ad_group.status FROM ad_group LIMIT 1'),
    ).toMatchObject([{ campaign: { status: 'REMOVED' }, adGroup: { status: 'ENABLED' } }]);
    expect(codeOf(await user.call('campaigns:mutate', { operations: [pause(resourceName)] }))).toBe(
      'OPERATION_NOT_PERMITTED_FOR_REMOVED_RESOURCE',
    );
  });

  it('refuses an amount that a float has cut short', async () => {
    const update = { resourceName: user.campaignBudget.resourceName, amountMicros: '33299999' };
    const reply = await user.call('campaignBudgets:mutate', {
      operations: [{ update, updateMask: 'amountMicros' }],
    });
    expect(codeOf(reply)).toBe('NON_MULTIPLE_OF_MINIMUM_CURRENCY_UNIT');
  });

  it("keeps each token's accounts apart", async () => {
    const other = await signIn('sandbox-two');
    expect(other.campaign.id).not.toBe(user.campaign.id);
    expect(
      codeOf(
        await other.call('campaigns:mutate', { operations: [pause(user.campaign.resourceName)] }),
      ),
    ).toBe('RESOURCE_NOT_FOUND');
  });
});

describe('control', () => {
  const write = (flags = {}) =>
    user.call('campaigns:mutate', { operations: [pause(user.campaign.resourceName)], ...flags });

  it('spends faults on real writes only', async () => {
    await control('faults', { fault: 'rate_limit', count: 2 });
    expect(await write({ validateOnly: true })).toEqual({ status: 200, body: {} });
    expect([(await write()).status, (await write()).status, (await write()).status]).toEqual([
      429, 429, 200,
    ]);
    expect(await writes()).toMatchObject([
      { platform: 'google_ads', operation: 'pause', targetId: user.campaign.id },
    ]);
  });

  it('clears waiting faults with a count of 0', async () => {
    await control('faults', { fault: 'rate_limit', count: 9 });
    await control('faults', { fault: 'rate_limit', count: 0 });
    expect((await write()).status).toBe(200);
  });

  it('ends a hung request when it closes', async () => {
    await control('faults', { fault: 'hang_after_write', count: 1 });
    const hung = write().catch(() => 'ended');
    while ((await writes()).length === 0);
    await sandbox.close();
    expect(await hung).toBe('ended');
  });

  it('edits a budget without listing a write', async () => {
    await control('edits', { campaignId: user.campaign.id, budgetAmount: '33.30' });
    expect((await signIn('sandbox-one')).campaignBudget.amountMicros).toBe('33300000');
    expect(await writes()).toEqual([]);
  });

  it.each([
    ['faults', { fault: 'explode' }, 400, 'fault'],
    ['faults', { fault: 'rate_limit', count: -1 }, 400, 'count'],
    ['faults', { fault: 'rate_limit', platform: 'myspace' }, 400, 'platform'],
    ['edits', { campaignId: '1', budgetAmount: '1e3' }, 400, 'budgetAmount'],
    ['edits', { budgetAmount: '5' }, 400, 'campaignId'],
    ['edits', { campaignId: '1', budgetAmount: '5' }, 404, 'campaignId'],
  ])('refuses %s with %j', async (route, body, status, field) => {
    expect(await control(route, body)).toMatchObject({
      status,
      body: { detail: expect.stringMatching(`^${field}: `) },
    });
  });
});

describe('a restart', () => {
  const folder = mkdtempSync(join(tmpdir(), 'sandbox-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  async function restart(stateFile?: string) {
    await sandbox.close();
    sandbox = await startSandbox({ port: 0, stateFile });
    user = await signIn('sandbox-one');
  }

  const gifts = async () =>
    (await user.rows('SELECT campaign.name, campaign_budget.amount_micros FROM campaign')).filter(
      ({ campaign }) => campaign.name.startsWith('Gifts'),
    );

  it('keeps writes, edits and shared budgets with a state file', async () => {
    const stateFile = join(folder, 'sandbox.state');
    await restart(stateFile);
    await user.call('campaigns:mutate', { operations: [pause(user.campaign.resourceName)] });
    await control('edits', { campaignId: user.campaign.id, budgetAmount: '33.30' });

    await restart(stateFile);
    expect(await writes()).toMatchObject([{ operation: 'pause', targetId: user.campaign.id }]);
    expect(user.campaignBudget.amountMicros).toBe('33300000');
    expect(await user.rows('SELECT campaign.status FROM campaign LIMIT 1')).toMatchObject([
      { campaign: { status: 'PAUSED' } },
    ]);
    const campaignId = (await gifts())[0].campaign.resourceName.split('/').at(-1);
    await control('edits', { campaignId, budgetAmount: '9' });
    expect((await gifts()).map((row) => row.campaignBudget.amountMicros)).toEqual([
      '9000000',
      '9000000',
    ]);
  });

  it('keeps only the ids without one', async () => {
    const { id } = user.campaign;
    await control('edits', { campaignId: id, budgetAmount: '33.30' });
    await restart();
    expect(user).toMatchObject({ campaign: { id }, campaignBudget: { amountMicros: '50000000' } });
  });
});
