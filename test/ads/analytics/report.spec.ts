import { describe, expect, it } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { analyticsOver, micros, refuse, row, usd } from './fakes.js';

const WEEK = { from: '2026-03-11' };

it('reads both periods in one request, and sets one against the other', async () => {
  const { call, queries } = analyticsOver([
    {
      rows: [
        row('1', 7, { spend: 30, conversions: 2 }),
        row('1', 8, { spend: 20, conversions: 4 }),
        row('1', 15, { spend: 999 }),
        row('2', 1, { spend: 5 }),
        row('3', 14, { spend: 15 }),
      ],
    },
  ]);
  const { items, totals, accounts } = await call('build_report', WEEK);
  expect(queries).toMatchObject([{ from: '2026-03-04', to: '2026-03-17' }]);
  expect(accounts[0].previousPeriod).toEqual({ from: '2026-03-04', to: '2026-03-10' });
  expect(items).toMatchObject([
    { campaignId: '1', change: { spend: 0.5, conversions: -0.5, cpa: 2 } },
    { campaignId: '2', previous: { spend: usd('0.00') }, change: { spend: null } },
    { campaignId: '3', spend: usd('0.00'), change: { spend: -1, conversions: null } },
  ]);
  expect(totals[0]).toMatchObject({ previous: { spend: usd('35.00') }, change: { spend: 0 } });
  const fallers = await call('build_report', { ...WEEK, sort: 'spendChange', order: 'asc' });
  expect(fallers.items[0].campaignId).toBe('3');
});

describe('wasted spend', () => {
  it('is the spend of a tracked campaign that had three CPAs and no conversion', async () => {
    const rows = [
      row('1', 1, { spend: 100, conversions: 10 }),
      row('2', 1, { spend: 30, conversions: 0 }),
      row('3', 1, { spend: 29.99, conversions: 0 }),
      row('4', 1, { spend: 900, conversions: null }),
    ];
    const { items, totals } = await analyticsOver([{ rows }]).call('build_report');
    expect(items).toMatchObject([
      { campaignId: '2', verdict: 'wasted', wastedSpend: usd('30.00') },
      { campaignId: '4', verdict: 'untracked', wastedSpend: null },
      { campaignId: '1', verdict: 'converting', wastedSpend: usd('0.00') },
      { campaignId: '3', verdict: 'too_little_spend', wastedSpend: null },
    ]);
    expect(totals[0]).toMatchObject({
      wastedSpend: usd('30.00'),
      wastingCampaigns: 1,
      unjudgedSpend: usd('929.99'),
    });
  });

  it('is followed by campaigns that convert very dearly, or have stopped having a value', async () => {
    const rows = [
      row('1', 1, { spend: 1_000, conversions: 100 }),
      row('2', 1, { spend: 90, conversions: 0 }),
      row('3', 1, { spend: 500, conversions: 0.1 }),
      row('4', 1, { spend: 200, conversions: null }),
      row('4', 40, { spend: 200, conversions: 20 }),
      row('5', 1, { spend: 60, conversions: 1 }),
    ];
    const { items, totals } = await analyticsOver([{ rows }]).call('build_report');
    expect(items).toMatchObject([
      { campaignId: '2', verdict: 'wasted' },
      { campaignId: '3', verdict: 'expensive', wastedSpend: usd('0.00') },
      { campaignId: '4', verdict: 'conversions_stopped', wastedSpend: null, conversions: null },
      { campaignId: '1', verdict: 'converting' },
      { campaignId: '5', verdict: 'converting' },
    ]);
    expect(totals[0]).toMatchObject({ wastedSpend: usd('90.00'), suspectCampaigns: 2 });
  });

  it('is unknown in an account where nothing converts', async () => {
    const rows = [row('1', 1, { spend: 900, conversions: 0 })];
    const { items, totals } = await analyticsOver([{ rows }]).call('build_report');
    expect([items[0].verdict, totals[0].wastedSpend]).toEqual(['no_conversions_in_account', null]);
  });

  it('is judged the same when only some campaigns are asked about', async () => {
    const rows = [row('1', 1, { conversions: 5 }), row('2', 1, { spend: 30, conversions: 0 })];
    const { call } = analyticsOver([{ rows }]);
    const { items, totals, accounts } = await call('build_report', { campaignIds: ['2'] });
    expect(items).toMatchObject([{ campaignId: '2', verdict: 'wasted' }]);
    expect(totals[0].spend).toEqual(usd('30.00'));
    expect(accounts[0].funds.dailySpend).toEqual(usd('5.7143'));
  });
});

describe('days left', () => {
  const rows = Array.from({ length: 30 }, (_, age) => row('1', age, { spend: age > 7 ? 1 : 20 }));
  const fundsOf = async (funds, args = {}, spent = rows) =>
    (await analyticsOver([{ rows: spent, funds }]).call('build_report', args)).accounts[0].funds;
  const balance = (units) => () => ({ kind: 'balance', micros: micros(units) });

  it('go by the last seven whole days', async () => {
    expect(await fundsOf(balance(139), { to: '2026-03-18' })).toEqual({
      kind: 'balance',
      ...usd('139.00'),
      daysLeft: 6,
      dailySpend: usd('20.00'),
      overDays: 7,
    });
    expect(await fundsOf(balance(-50))).toMatchObject({ amount: '-50.00', daysLeft: 0 });
  });

  it('are null, with the reason, where they cannot be known', async () => {
    const unknown = (reason) => ({ daysLeft: null, reason: expect.stringMatching(reason) });
    expect(await fundsOf(() => refuse('down'))).toEqual({
      kind: 'unavailable',
      ...unknown('down'),
    });
    expect(await fundsOf(balance(5), { to: '2026-03-01' })).toMatchObject(unknown('ended earlier'));
    expect(await fundsOf(balance(5), {}, [])).toMatchObject(unknown('Nothing was spent'));
  });

  it('are none for an account that ran dry and has spent nothing since', async () => {
    const dry = { rows: [row('1', 9)], funds: balance(0) };
    const { call, accounts } = analyticsOver([dry, { rows: [] }]);
    const { accountsLowOnFunds, notes } = await call('build_report');
    expect(accountsLowOnFunds).toEqual([accounts[0].id]);
    expect(notes.join()).toMatch(/daysLeft is unknown for 1 of 2/);
  });

  it('put the accounts that run out first', async () => {
    const { call, accounts } = analyticsOver([{ rows }, { rows, funds: balance(100) }]);
    const report = await call('build_report');
    expect(report.accountsLowOnFunds).toEqual([accounts[1].id]);
    expect(report.accounts[0].id).toBe(accounts[1].id);
  });

  it("are on their client's line when they are low", async () => {
    const { call, accounts } = analyticsOver([
      { client: 'Acme', rows, funds: balance(0) },
      { client: 'Acme', rows, funds: balance(1_000_000) },
      { client: 'Bolt', rows, funds: balance(1_000_000) },
    ]);
    const { items } = await call('build_report', { groupBy: 'client' });
    expect(items.map(({ client, lowFundsDaysLeft }) => [client, lowFundsDaysLeft])).toEqual([
      ['Acme', { [accounts[0].id]: 0 }],
      ['Bolt', undefined],
    ]);
  });
});

describe('the CSV', () => {
  it('has every row, names the gaps, and keeps text as text', async () => {
    const names = ['=1+1', '+7 чай', '-2', '@cell', '007', 'Чай, "зелёный"\nи чёрный', 'a;=1+1'];
    const longId = '1842497672419288604';
    const rows = [
      ...names.map((_, id) => row(String(id), 1)),
      row(longId, 1, { conversions: null }),
    ];
    const { call, files } = analyticsOver([
      { rows, names: (id) => names[id] },
      { beforeMetrics: () => refuse('down') },
    ]);
    await call('build_report', { limit: 1 });
    expect(files[0].startsWith('\uFEFF')).toBe(true);
    const [gap, ...records] = parse(files[0], { bom: true, columns: true });
    expect(gap).toMatchObject({ note: 'Not read: It is down.', spend: '' });
    expect(records.map(({ campaignName }) => campaignName).slice(0, -1)).toEqual([
      ...names.slice(0, 5).map((name) => `'${name}`),
      names[5],
      "a;'=1+1",
    ]);
    expect(records.at(-1)).toMatchObject({
      campaignId: `'${longId}`,
      spend: '10.00',
      conversions: '',
      previousSpend: '0.00',
      from: '2026-02-16',
      previousTo: '2026-02-15',
      vat: 'excluded',
    });
  });
});

describe('by client', () => {
  const BY_CLIENT = { groupBy: 'client' };
  /** The same spend on each of 60 days, and half of it today, 18 March. */
  const steady = (spend: number) =>
    Array.from({ length: 61 }, (_, age) => row('1', age, { spend: age ? spend : spend / 2 }));
  const named = (items, client) => items.filter((item) => item.client === client);

  it.each([
    [310, 'on_pace', '180.00'],
    [282, 'on_pace', '163.74'],
    [281, 'over_pace', '163.16'],
    [345, 'under_pace', '200.32'],
    [174, 'target_exceeded', '101.03'],
  ])('sets 10 a day against a target of %d: %s', async (target, verdict, expected) => {
    const { call } = analyticsOver([{ client: 'Acme', target, rows: steady(10) }]);
    const { items } = await call('build_report', {
      ...BY_CLIENT,
      from: '2026-02-01',
      to: '2026-02-07',
    });
    expect(items[0].spend).toEqual(usd('70.00'));
    expect(items[0].pace).toEqual({
      verdict,
      spent: usd('175.00'),
      target: usd(`${target}.00`),
      expectedByToday: usd(expected),
      projected: usd('310.00'),
    });
  });

  it("takes the month from each account's time zone, and projects a first day from the week before", async () => {
    const rows = Array.from({ length: 15 }, (_, index) => row('1', -index));
    const { call, clock } = analyticsOver([
      { client: 'Tokyo', target: 300, rows, timeZone: 'Asia/Tokyo' },
      { client: 'London', target: 300, rows },
    ]);
    clock.atMs = Date.parse('2026-03-31T20:00Z');
    const { items } = await call('build_report', BY_CLIENT);
    expect(named(items, 'Tokyo')[0].pace).toMatchObject({
      verdict: 'on_pace',
      spent: usd('10.00'),
      expectedByToday: usd('10.00'),
      projected: usd('300.00'),
    });
    expect(named(items, 'London')[0].pace).toMatchObject({
      verdict: 'under_pace',
      projected: usd('140.00'),
      expectedByToday: usd('300.00'),
    });
  });

  it("gives its estimates in the currency's own coins", async () => {
    const { call } = analyticsOver([
      { client: 'Yen', currency: 'JPY', target: 100_000, rows: [row('1', 1, { spend: 1_000 })] },
      { client: 'Dollar', target: 100, rows: [row('1', 1, { spend: 7.000123 })] },
    ]);
    const { items } = await call('build_report', BY_CLIENT);
    expect(named(items, 'Yen')[0].pace).toMatchObject({
      expectedByToday: { amount: '58065' },
      projected: { amount: '3000' },
    });
    expect(named(items, 'Dollar')[0].pace.projected).toEqual(usd('21.00'));
  });

  it('keeps currencies apart, and shows what has no client, no target or no figures', async () => {
    const [rows, beforeMetrics] = [steady(10), () => refuse('platform_unavailable')];
    const { call, accounts, files } = analyticsOver([
      { client: 'Acme', target: 200, rows },
      { client: 'Acme', target: 420, rows },
      { client: 'Acme', rows },
      { client: 'Acme', rows, currency: 'EUR' },
      { client: 'Half', target: 310, rows },
      { client: 'Half', target: 310, beforeMetrics },
      { client: '=Dark', target: 310, beforeMetrics },
      { rows },
    ]);
    const { items } = await call('build_report', BY_CLIENT);
    expect(named(items, 'Acme')).toMatchObject([
      { currency: 'EUR', accounts: 1, pace: { verdict: 'no_target', spent: { amount: '175.00' } } },
      {
        accounts: 3,
        spend: usd('900.00'),
        pace: {
          verdict: 'on_pace',
          spent: usd('350.00'),
          target: usd('620.00'),
          spentWithoutTarget: usd('175.00'),
          exceptAccounts: { [accounts[0].id]: 'over_pace', [accounts[1].id]: 'under_pace' },
        },
      },
    ]);
    expect(named(items, 'Half')).toMatchObject([
      { accountsNotRead: [accounts[5].id], pace: { verdict: 'unknown', spent: usd('175.00') } },
    ]);
    expect(named(items, '=Dark')).toEqual([
      {
        rank: 4,
        client: '=Dark',
        currency: 'USD',
        accounts: 1,
        accountsNotRead: [accounts[6].id],
        pace: { verdict: 'unknown' },
      },
    ]);
    expect(named(items, null)).toMatchObject([{ spend: usd('300.00') }]);
    expect(
      parse(files[0], { columns: true, bom: true })
        .map(({ client }) => client)
        .sort((a, b) => (a < b ? -1 : 1)),
    ).toEqual(['', "'=Dark", 'Acme', 'Acme', 'Acme', 'Acme', 'Half', 'Half']);
  });

  it.each(['build_report', 'get_metrics', 'compare_platforms', 'find_anomalies'])(
    '%s reads only the clients named, and knows none beyond its key',
    async (tool) => {
      const { call, queries, accounts } = analyticsOver([{ client: 'Acme' }, { client: 'Bolt' }]);
      await call(tool, { clients: [' acme ', 'id of Acme'] });
      expect(queries.map(({ accountId }) => accountId)).toEqual([accounts[0].id]);
      for (const scope of [{ clientIds: ['id of Acme'] }, { accountIds: [accounts[0].id] }]) {
        const [other, none] = await Promise.all(
          ['Bolt', 'None'].map((name) => call(tool, { clients: [name] }, { scope })),
        );
        expect(other.code).toBe('client_not_found');
        expect(other.message.replace('Bolt', 'None')).toBe(none.message);
      }
    },
  );

  it.each([
    [['RUB'], 1],
    [['RUB', 'RUB', 'USD'], 2],
  ])('gives 30 clients with accounts in %j in %d pages', async (currencies, pageCount) => {
    const rows = [...steady(12_345.67), row('20000000002', 1, { spend: 99_999, conversions: 0 })];
    const { call } = analyticsOver(
      Array.from({ length: 30 }, (_, index) => `A client of the agency ${index}`).flatMap(
        (client) => currencies.map((currency) => ({ client, currency, target: 400_000, rows })),
      ),
    );
    const pages = [await call('build_report', BY_CLIENT)];
    while (pages.at(-1).nextCursor) {
      pages.push(await call('build_report', { ...BY_CLIENT, cursor: pages.at(-1).nextCursor }));
    }
    const items = pages.flatMap((page) => page.items);
    expect(pages).toHaveLength(pageCount);
    expect(new Set(items.map(({ client, currency }) => client + currency)).size).toBe(
      30 * pageCount,
    );
    expect(items[0].worstCampaign).toMatchObject({ campaignId: '20000000002', verdict: 'wasted' });
    for (const page of pages) expect(JSON.stringify(page).length).toBeLessThan(28_000);
  });
});
