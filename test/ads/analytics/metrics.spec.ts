import { describe, expect, it } from '@jest/globals';
import { analyticsOver, row, usd } from './fakes.js';

describe('figures', () => {
  it('take ratios from sums, and not from the ratios of days', async () => {
    const { call } = analyticsOver([
      {
        rows: [
          row('1', 1, { impressions: 10, clicks: 5, spend: 0.1, conversions: 0.1, revenue: 30 }),
          row('1', 2, { impressions: 990, clicks: 15, spend: 0.2, conversions: 0.2, revenue: 0 }),
        ],
      },
    ]);
    expect((await call('get_metrics')).items).toMatchObject([
      {
        name: 'Campaign 1',
        impressions: 1_000,
        clicks: 20,
        spend: usd('0.30'),
        conversions: 0.3,
        revenue: usd('30.00'),
        ctr: 0.02,
        cpc: usd('0.015'),
        conversionRate: 0.015,
        cpa: usd('1.00'),
        roas: 100,
      },
    ]);
  });

  it('keep money exact beyond what a float holds', async () => {
    const rows = [1, 2].map((age) => row('1', age, { spendMicros: 9_007_199_254_740_993n }));
    const { totals } = await analyticsOver([{ rows }]).call('get_metrics');
    expect(totals[0].spend).toEqual(usd('18014398509.481986'));
  });

  it('set conversions against the spend of tracked campaigns alone, and say so', async () => {
    const { call } = analyticsOver([
      {
        rows: [
          row('1', 1, { spend: 30, conversions: 4, revenue: 120 }),
          // A tracked campaign's day without a value still cost money.
          row('1', 2, { spend: 10, conversions: null }),
          row('2', 1, { spend: 500, conversions: null }),
          row('3', 1, { spend: 20, conversions: 0 }),
        ],
      },
    ]);
    const { items, totals } = await call('get_metrics');
    expect(items).toMatchObject([
      { campaignId: '2', conversions: null, revenue: null, cpa: null, roas: null },
      { campaignId: '1', cpa: usd('10.00'), roas: 3 },
      { campaignId: '3', conversions: 0, conversionRate: 0, cpa: null, roas: null },
    ]);
    expect(totals[0]).toMatchObject({
      spend: usd('560.00'),
      cpa: usd('15.00'),
      roas: 3,
      spendWithConversionTracking: usd('60.00'),
      spendWithRevenueTracking: usd('40.00'),
    });
    const cheapest = await call('get_metrics', { sort: 'cpa', order: 'asc' });
    expect(cheapest.items.map(({ campaignId }) => campaignId)).toEqual(['1', '2', '3']);
  });

  it('have no revenue in an account whose conversions carry no value', async () => {
    const leads = [row('1', 1, { revenue: 0 }), row('2', 1, { conversions: 0, revenue: 0 })];
    const { call } = analyticsOver([{ rows: leads }, { rows: [row('3', 1, { revenue: 40 })] }]);
    const { items, totals } = await call('get_metrics', { level: 'account' });
    expect(items).toMatchObject([{ revenue: null, roas: null }, { roas: 4 }]);
    expect(totals[0]).toMatchObject({ roas: 4, spendWithRevenueTracking: usd('10.00') });
  });

  it('never add or rank across currencies, nor real with sandbox money', async () => {
    const { call } = analyticsOver([
      { rows: [row('1', 1, { spend: 5 }), row('2', 1, { spend: 7 })] },
      { currency: 'JPY', rows: [row('3', 1, { spend: 6 })] },
      { sandbox: true, rows: [row('4', 1, { spend: 100 })] },
      { platform: 'vk_ads', basis: { vat: 'included' }, rows: [row('5', 1, { spend: 4 })] },
    ]);
    const { items, totals, notes } = await call('get_metrics');
    expect(totals.map(({ spend, sandbox }) => [spend.amount, spend.currency, sandbox])).toEqual([
      ['6', 'JPY', false],
      ['16.00', 'USD', false],
      ['100.00', 'USD', true],
    ]);
    expect(items.map(({ campaignId, rank }) => `${campaignId}#${rank}`).join(' ')).toBe(
      '3#1 2#1 1#2 5#3 4#1',
    );
    expect(notes.join(' ')).toMatch(/by itself.*different VAT.*claim one sale/);
    expect((await call('compare_platforms')).items).toMatchObject([
      { platform: 'google_ads', currency: 'JPY', shareOfSpend: 1 },
      { platform: 'google_ads', currency: 'USD', shareOfSpend: 0.75, sandbox: false },
      { platform: 'vk_ads', currency: 'USD', shareOfSpend: 0.25 },
      { platform: 'google_ads', currency: 'USD', shareOfSpend: 1, sandbox: true },
    ]);
  });

  it('tell apart keywords that share an id across groups', async () => {
    const rows = ['7', '8'].map((groupId) => row('1', 1, { groupId, keywordId: '5' }));
    const { items } = await analyticsOver([{ rows }]).call('get_metrics', { level: 'keyword' });
    expect(items.map(({ groupId }) => groupId)).toEqual(['7', '8']);
  });
});

describe('days', () => {
  it("are each account's own", async () => {
    const { call, queries } = analyticsOver([
      { timeZone: 'Pacific/Auckland' },
      { timeZone: 'America/Los_Angeles' },
    ]);
    await call('get_metrics');
    expect(queries).toMatchObject([
      { from: '2026-02-17', to: '2026-03-18' },
      { from: '2026-02-16', to: '2026-03-17' },
    ]);
    const untilAucklandsToday = await call('get_metrics', { to: '2026-03-19' });
    expect(untilAucklandsToday.accounts).toMatchObject([
      { to: '2026-03-19', partialDay: '2026-03-19' },
      { to: '2026-03-18', partialDay: '2026-03-18' },
    ]);
    const notYet = await call('get_metrics', { from: '2026-03-19' });
    expect(notYet.gaps).toMatchObject([{ code: 'invalid_range' }]);
  });

  it('come in weeks from Monday, with cut weeks and today flagged', async () => {
    const rows = Array.from({ length: 20 }, (_, age) => row('1', age));
    const { call } = analyticsOver([{ rows: rows.filter((_, age) => age !== 1) }]);
    const weeks = await call('get_metrics', { by: 'week', from: '2026-03-07', to: '2026-03-18' });
    expect(weeks.items.map(({ from, to, partial, clicks }) => [from, to, partial, clicks])).toEqual(
      [
        ['2026-03-07', '2026-03-08', true, 20],
        ['2026-03-09', '2026-03-15', undefined, 70],
        ['2026-03-16', '2026-03-18', true, 20],
      ],
    );
    const args = { level: 'account', by: 'day', from: '2026-03-17', to: '2026-03-18' };
    const { items } = await call('get_metrics', args);
    expect(items.map(({ date, partial, clicks }) => [date, partial, clicks])).toEqual([
      ['2026-03-17', undefined, 0],
      ['2026-03-18', true, 10],
    ]);
  });

  it.each([
    [{ from: '2026-03-10', to: '2026-03-09' }, /^from: .* is after to/],
    [{ from: '2026-03-19' }, /^from: .* future.* it is 2026-03-18/],
    [{ to: '2026-03-19' }, /^to: .* future/],
    [{ from: '2025-03-01' }, /^from: .* 382 days.* at most 366.* 2025-03-17/],
    [{ to: '0001-01-01' }, /^to: .* no earlier than 2023-03-19/],
  ])('are refused before any read: %j', async (args, message) => {
    const { call, queries } = analyticsOver([{}, {}]);
    expect(await call('get_metrics', args)).toMatchObject({
      status: 400,
      code: 'invalid_range',
      message: expect.stringMatching(message),
    });
    expect(queries).toEqual([]);
  });
});

describe('size', () => {
  const TOOLS = ['get_metrics', 'compare_platforms', 'build_report', 'find_anomalies'];
  const history = Array.from({ length: 24 }, (_, age) => row('', age + 1));
  /** Each has a spike, and a name as long as platforms allow. */
  const campaigns = (count: number) => ({
    names: (id) => `${id} ${'Я'.repeat(250)}`,
    rows: Array.from({ length: count }, (_, index) =>
      history.map((day, age) => ({
        ...day,
        campaignId: String(1_000_000_000_000 + index),
        spendMicros: BigInt((age === 0 && index % 2 ? 900e6 : 10e6) + (index % 50)),
        conversions: index % 5,
      })),
    ).flat(),
  });
  const large = campaigns(2_000);
  const manyAccounts = Array.from({ length: 200 }, (_, index) => ({
    ...campaigns(2),
    currency: Intl.supportedValuesOf('currency')[index % 30],
    basis: { goals: `Goal ${index}, and some others with long names` },
    funds: () => ({ kind: 'balance', micros: 1n }),
  }));

  it.each([
    ['2,000 campaigns', [large]],
    ['200 accounts', manyAccounts],
  ])('stays under 30,000 bytes for %s, and says what is left', async (_, accounts) => {
    const { call } = analyticsOver(accounts);
    const calls = [
      ...TOOLS.map((tool) => [tool]),
      ['get_metrics', { level: 'account', by: 'day' }],
    ];
    for (const [tool, args] of calls) {
      const reply = await call(tool, args);
      expect(Buffer.byteLength(JSON.stringify(reply))).toBeLessThan(30_000);
      expect(reply.items.length).toBeGreaterThan(0);
      expect(reply.nextCursor === null).toBe(reply.items.length === reply.itemCount);
      const described = reply.accounts.map(({ id }) => id);
      for (const { accountId = described[0] } of reply.items)
        expect(described).toContain(accountId);
      expect(/accounts describes/.test(reply.notes.join())).toBe(
        accounts.length > described.length,
      );
    }
  });

  it('refuses to go on from a page that the ranking has left behind', async () => {
    const spending = (...spends) => spends.map((spend, id) => row(String(id), 1, { spend }));
    const { call, accounts, clock } = analyticsOver([{ rows: spending(30, 20, 10) }]);
    const { nextCursor: cursor } = await call('get_metrics', { limit: 2 });
    const laterWith = (rows) => {
      accounts[0].rows = rows;
      clock.atMs += 61_000;
      return call('get_metrics', { cursor });
    };
    expect((await laterWith(spending(30, 31, 11))).items).toMatchObject([{ campaignId: '2' }]);
    expect(await call('get_metrics', { cursor, order: 'asc' })).toMatchObject({
      code: 'stale_cursor',
    });
    expect(await laterWith(spending(30, 20, 21))).toMatchObject({ code: 'stale_cursor' });
  });

  it('refuses to spread a few rows over very many days', async () => {
    const rows = Array.from({ length: 1_000 }, (_, id) => row(String(id), 1));
    expect(
      await analyticsOver([{ rows }]).call('get_metrics', { by: 'day', from: '2025-04-01' }),
    ).toMatchObject({
      code: 'too_many_items',
      message: expect.stringContaining('351000 items'),
    });
  });

  it('pages through every item once', async () => {
    const { call } = analyticsOver([campaigns(120), { ...campaigns(9), currency: 'EUR' }]);
    const seen = [];
    for (let page = { nextCursor: undefined }; page.nextCursor !== null;) {
      page = await call('build_report', { cursor: page.nextCursor });
      seen.push(...page.items.map(({ accountId, campaignId }) => accountId + campaignId));
    }
    expect([seen.length, new Set(seen).size]).toEqual([129, 129]);
    expect((await call('get_metrics', { limit: 1_000 })).items).toHaveLength(129);
  });
});
