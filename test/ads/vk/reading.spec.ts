import { describe, expect, it } from '@jest/globals';
import { moscowDate, queryOf, refusalOf, roubles, useVk } from './vk-rig.js';

const ALL = { includeRemoved: false };
const sum = (rows, field) => rows.reduce((total, row) => total + BigInt(row[field] ?? 0), 0n);

describe('reading VK Ads, two rows a page', () => {
  const vk = useVk({ pageRows: 2 });
  const answer = (part: string, status: number, body: unknown, headers = {}) => {
    vk.rig.tap.intercept = ({ path }) => path.includes(part) && { status, body, headers };
  };
  const asked = (part: string) => vk.rig.tap.seen.filter(({ path }) => path.includes(part));
  const plans = (...items: object[]) =>
    answer('/ad_plans.json', 200, { count: items.length, items });
  const week = () => ({ level: 'campaign' as const, from: moscowDate(7), to: moscowDate(1) });

  it('pages to the end, and tells paused, ended and archived plans apart', async () => {
    const campaigns = await vk.client().listCampaigns(ALL);

    expect(campaigns.map(({ status }) => status)).toEqual([
      ...Array(7).fill('active'),
      'paused',
      'ended',
      'archived',
    ]);
    const offsets = asked('/ad_plans.json').map((seen) => queryOf(seen).get('offset'));
    expect(offsets).toEqual(['0', '2', '4', '6', '8']);
  });

  it("shows a plan's budget and cap once, and not its groups' copies", async () => {
    const plan = await vk.plan('Письменные столы');

    expect(plan.budget).toMatchObject({ period: 'daily', micros: roubles(3_000) });
    expect(plan.strategyBid).toEqual({ kind: 'price_cap', micros: roubles(900) });
    expect(plan.groups.map(({ budget }) => budget)).toEqual([null, null]);
    expect(plan.groups[0].bid).toEqual({
      ownMicros: 0n,
      effectiveMicros: roubles(900),
      source: 'strategy',
    });
  });

  it('shows budgets and caps on the groups where they hold them, with 0 for no cap', async () => {
    const plan = await vk.plan('Кухни');

    expect([plan.budget, plan.strategyBid, plan.restrictions]).toEqual([
      null,
      undefined,
      { negatives: expect.any(String) },
    ]);
    expect(plan.groups.map(({ budget, bid }) => [budget!.micros, bid!.ownMicros])).toEqual([
      [roubles(1_200), roubles(1_100)],
      [roubles(1_500), roubles(950)],
      [roubles(1_100), 0n],
      [roubles(500), roubles(800)],
    ]);
  });

  it("lists a plan's ads, no keywords, and the account's landing pages", async () => {
    const { id, groups } = await vk.plan('Письменные столы');
    const ads = await vk.client().listAds(id);

    expect(ads.map(({ groupId }) => groupId)).toEqual([groups[0].id, groups[0].id, groups[1].id]);
    expect(ads[0]).toMatchObject({
      headlines: ['Письменные столы из дуба'],
      descriptions: [expect.stringContaining('Массив дуба')],
      urls: ['https://severny-dub.example/stoly'],
      review: 'allowed',
    });
    expect(await vk.client().listKeywords(id)).toEqual([]);
    expect(await vk.client().listLandingUrls()).toHaveLength(10);
  });

  it.each(['0', '../user', '1,2', '99999999999', ''])('finds no campaign "%s"', async (id) => {
    expect(await vk.client().findCampaign(id)).toBeUndefined();
    expect(await vk.client().listAds(id)).toEqual([]);
    expect(asked('/api/v2/ad_')).toEqual([]);
  });

  it("does not find one client's campaign through another", async () => {
    const { id } = await vk.plan('Письменные столы');
    expect(await vk.client(1).findCampaign(id)).toBeUndefined();
  });

  it('takes amounts as strings or numbers, and statuses that it does not know', async () => {
    const plan = { name: 'План', status: 'active', autobidding_mode: 'max_goals' };
    plans(
      { ...plan, id: 1, budget_limit_day: 86.4, vkads_status: { codes: ['NO_MONEY'] } },
      { ...plan, id: 2, budget_limit_day: '-1', budget_limit: '5000', vkads_status: 'odd' },
      { ...plan, id: 3, status: 'frozen', budget_limit_day: '0' },
    );

    expect(await vk.client().listCampaigns(ALL)).toMatchObject([
      { budget: { period: 'daily', micros: 86_400_000n }, notServingBecause: 'NO_MONEY' },
      { budget: { period: 'lifetime', micros: roubles(5_000) } },
      { budget: null, status: 'unknown' },
    ]);
  });

  it.each([
    ['an amount', { count: 1, items: [{ id: 1, name: '', status: '', max_price: '1,5' }] }],
    ['a list that stops short', { count: 5, items: [] }],
    ['a page that is not JSON', '<html>'],
  ])('refuses to guess at %s', async (_what, body) => {
    answer('/ad_plans.json', 200, body);
    const refusal = await refusalOf(vk.client().listCampaigns(ALL));
    expect(refusal.code).toBe('platform_reply_unreadable');
  });

  it.each([
    [
      400,
      { error: { code: 'validation_failed', fields: { urls: { primary: { code: 'required' } } } } },
      'platform_refused',
      'validation_failed; urls.primary: required',
    ],
    [400, { error: { code: 'ERR_X', message: 'Нет' } }, 'platform_refused', 'ERR_X: Нет'],
    [401, { code: 'invalid_user', message: 'Blocked' }, 'platform_access_denied', 'Blocked'],
    [403, { error: 'denied', error_description: 'No' }, 'platform_access_denied', 'denied: No'],
    [502, '<html>Bad gateway</html>', 'platform_unavailable', 'HTTP 502'],
  ])('reads the error in HTTP %d %j', async (status, body, code, words) => {
    answer('/ad_plans.json', status, body);
    expect(await refusalOf(vk.client().listCampaigns(ALL))).toMatchObject({
      code,
      message: expect.stringContaining(words),
    });
  });

  it('reads the balance, and never takes a hidden one for zero', async () => {
    expect(await vk.client().readFunds()).toEqual({ kind: 'balance', micros: roubles(184_250.5) });
    answer('/user.json', 200, { account: { balance: -0.5 } });
    expect(await vk.client().readFunds()).toEqual({ kind: 'balance', micros: -500_000n });
    answer('/user.json', 200, { id: 1 });
    expect(await vk.client().readFunds()).toMatchObject({ kind: 'unavailable' });
    answer('/user.json', 403, { error: { code: 'permission_required' } });
    expect(await vk.client().readFunds()).toMatchObject({ kind: 'unavailable' });
  });

  it("shows no money of a client whose currency is not its agency's", async () => {
    answer('/user.json', 200, { currency: 'USD', account: { balance: '5' } });
    for (const read of [() => vk.client().readFunds(), () => vk.client().readMetrics(week())]) {
      expect((await refusalOf(read())).message).toContain('is in USD, but was connected as RUB');
    }
  });

  it('gives daily figures whose groups add up to their campaigns', async () => {
    const { rows, basis } = await vk.client().readMetrics(week());
    const groups = await vk.client().readMetrics({ ...week(), level: 'group' });

    expect(rows).toHaveLength(7 * 7);
    expect(groups.rows.length).toBeGreaterThan(rows.length);
    for (const field of ['impressions', 'clicks', 'spendMicros', 'conversions', 'revenueMicros']) {
      expect(sum(rows, field)).toBeGreaterThan(0n);
      expect(sum(groups.rows, field)).toBe(sum(rows, field));
    }
    expect(basis.vat).toBe('excluded');
  });

  it('tells a campaign that does not convert from one that is not measured', async () => {
    const [wasteful, untracked] = [await vk.plan('Офисные кресла'), await vk.plan('Блог')];
    const campaignIds = [wasteful.id, untracked.id, '7', 'nonsense'];
    const { rows } = await vk.client().readMetrics({ ...week(), campaignIds });

    expect(rows.map((row) => [row.campaignId, row.conversions, row.revenueMicros])).toEqual([
      ...Array(7).fill([wasteful.id, 0, 0n]),
      ...Array(7).fill([untracked.id, null, null]),
    ]);
  });

  it('keeps the history of an archived campaign', async () => {
    const { id } = await vk.plan('Стеллажи');
    const { rows } = await vk.client().readMetrics({ ...week(), from: moscowDate(70) });
    expect(rows.filter(({ campaignId }) => campaignId === id)).toHaveLength(11);
  });

  it('counts base.vk.goals alone, and has no revenue where conversions carry no value', async () => {
    const { id } = await vk.plan('Письменные столы');
    const base = { shows: 900, clicks: 31, goals: 5, spent: '412.3' };
    const rows = [
      { date: moscowDate(2), base: { ...base, vk: { goals: 2 } }, romi: { value: '0' } },
      { date: moscowDate(1), base },
    ];
    answer('/statistics/', 200, { items: [{ id: Number(id), rows }] });

    expect((await vk.client().readMetrics(week())).rows).toMatchObject([
      { conversions: 2, revenueMicros: null, spendMicros: 412_300_000n },
      { conversions: null, revenueMicros: null },
    ]);
  });

  it.each([
    [undefined],
    [[null]],
    [[{ date: '2027-01-01', base: { shows: 1, clicks: 1, spent: '1e3' } }]],
    [[{ date: '2027-01-01', base: { shows: null, clicks: 1, spent: '1' } }]],
  ])('refuses the statistics rows %j', async (rows) => {
    const { id } = await vk.plan('Письменные столы');
    answer('/statistics/', 200, { items: [{ id, rows }] });
    expect((await refusalOf(vk.client().readMetrics(week()))).code).toBe(
      'platform_reply_unreadable',
    );
  });

  it('refuses keyword figures and days that VK no longer has, and asks for no future day', async () => {
    const keywords = await refusalOf(vk.client().readMetrics({ ...week(), level: 'keyword' }));
    expect(keywords.message).toContain('VK Ads has no keywords');
    const old = await refusalOf(vk.client().readMetrics({ ...week(), from: moscowDate(366) }));
    expect(old.message).toContain(`since ${moscowDate(365)}`);

    await vk.client().readMetrics({ ...week(), from: moscowDate(365), to: moscowDate(-9) });
    expect(asked('/statistics/').map((seen) => queryOf(seen).get('date_to'))).toEqual([
      moscowDate(0),
    ]);
  });

  it.each([
    ['body', { limits: { 1: 0, 60: 0 } }, {}],
    ['headers', '', { 'x-ratelimit-rps-limit': '0', 'x-ratelimit-daily-limit': '0' }],
  ])('takes a 429 with all limits 0 in its %s as no access', async (_where, body, headers) => {
    answer('/ad_plans.json', 429, body, headers);

    expect(await refusalOf(vk.client().listCampaigns(ALL))).toMatchObject({
      code: 'platform_access_denied',
      message: expect.stringContaining('waiting will not help'),
    });
    expect(asked('/ad_plans.json')).toHaveLength(1);
  });
});

describe('a large account', () => {
  const vk = useVk({ extraCampaigns: 420 });

  it('asks for the figures of 200 ids at a time', async () => {
    const day = moscowDate(1);
    const { rows } = await vk.client().readMetrics({ level: 'campaign', from: day, to: day });

    expect(new Set(rows.map(({ campaignId }) => campaignId)).size).toBe(427);
    const sizes = vk.rig.tap.seen
      .filter(({ path }) => path.includes('/statistics/'))
      .map((seen) => queryOf(seen).get('id')!.split(',').length);
    expect(sizes.sort((a, b) => a - b)).toEqual([30, 200, 200]);
  });
});
