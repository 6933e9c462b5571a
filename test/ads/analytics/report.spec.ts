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
