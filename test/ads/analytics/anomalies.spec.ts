import { expect, it } from '@jest/globals';
import { analyticsOver, row, usd } from './fakes.js';

const USUAL = { impressions: 5_000, clicks: 200, spend: 100, conversions: 20 };
const times = (factor: number) =>
  Object.fromEntries(Object.entries(USUAL).map(([name, value]) => [name, value * factor]));

/** A steady campaign. `change` gives a day's differences by its age, or null for no row. */
const series = (id: string, change = (_age: number): object | null | false => false, days = 100) =>
  Array.from({ length: days }, (_, age) => [age, change(age)]).flatMap(([age, figures]) =>
    figures === null ? [] : [row(id, age, { ...USUAL, ...figures })],
  );
const onDays = (ages: number[], figures: object | null) => (age) => ages.includes(age) && figures;
const find = async (rows, account = {}, args = {}) =>
  (await analyticsOver([{ rows, ...account }]).call('find_anomalies', args)).items;

it.each([
  ['spend_spike', times(3), usd('200.00'), usd('600.00'), '400.00'],
  ['delivery_collapse', null, 10_000, 0, '200.00'],
  ['conversion_drop', { conversions: 2 }, 40, 4, '180.00'],
  ['cpc_jump', { spend: 300 }, usd('0.50'), usd('1.50'), '400.00'],
])('reports a %s once, with its figures', async (kind, figures, expected, actual, stake) => {
  expect(await find([...series('1', onDays([4, 5], figures)), ...series('2')])).toMatchObject([
    {
      kind,
      campaignId: '1',
      from: '2026-03-13',
      to: '2026-03-14',
      ongoing: false,
      expected,
      actual,
      moneyAtStake: usd(stake),
    },
  ]);
});

it('takes junk traffic as one spike, and not also as a drop', async () => {
  const rows = series('1', onDays([1, 2], { ...times(5), conversions: 20 }));
  expect(await find(rows)).toMatchObject([
    { kind: 'spend_spike', alsoSeen: ['conversion_drop'], ongoing: true },
  ]);
});

it('reports a stop of the whole account once', async () => {
  const rows = ['1', '2', '3', '4'].flatMap((id) => series(id, onDays([0, 1, 2], null)));
  expect(await find(rows)).toMatchObject([
    { level: 'account', campaignId: null, campaignsAffected: 4, moneyAtStake: usd('800.00') },
  ]);
});

it('sees a broken tag that no small campaign shows by itself', async () => {
  const small = (age) => ({ conversions: age < 4 ? 0 : 1 });
  const rows = Array.from({ length: 12 }, (_, id) => series(String(id), small)).flat();
  expect(await find(rows)).toMatchObject([
    { kind: 'conversion_drop', level: 'account', caution: expect.stringMatching(/still arrive/) },
  ]);
});

it('knows the weekdays', async () => {
  const isWeekend = (age) => [3, 4].includes(age % 7);
  const rows = [
    ...series('quiet', (age) => isWeekend(age) && times(0.1)),
    ...series('off', (age) => isWeekend(age) && null),
    ...series('busy', (age) => isWeekend(age) && times(4)),
  ];
  expect(await find(rows)).toEqual([]);
  const missedPeak = series('1', (age) => isWeekend(age) && age > 7 && times(5));
  expect(await find(missedPeak)).toMatchObject([{ kind: 'delivery_collapse' }]);
});

it('lets today show too much, but never too little', async () => {
  expect(await find(series('1', onDays([0], { ...times(0.05), conversions: 0 })))).toEqual([]);
  expect(await find(series('1', onDays([0], times(4))))).toMatchObject([
    { kind: 'spend_spike', partial: true },
  ]);
});

it('is not alarmed by small counts, or by a campaign that tracks nothing', async () => {
  const tiny = (age) => ({
    impressions: 9,
    clicks: age === 2 ? 4 : 1,
    spend: age === 2 ? 4 : 1,
    conversions: age < 5 ? 0 : 0.3,
  });
  expect(await find(series('1', tiny))).toEqual([]);
  expect(await find(series('1', () => ({ conversions: null })))).toEqual([]);
});

it('reports conversions that stop having a value, and does not call them zero', async () => {
  expect(await find(series('1', onDays([1, 2, 3], { conversions: null })))).toMatchObject([
    {
      kind: 'conversion_drop',
      expected: 60,
      actual: null,
      caution: expect.stringMatching(/no conversion value/),
    },
  ]);
});

it('keeps the usual rate true where a day without conversions has no value', async () => {
  const sparse = (age) => ({ conversions: age > 0 && age <= 7 ? 2 : age % 5 === 0 ? 10 : null });
  expect(await find(series('1', sparse))).toEqual([]);
});

it("leaves untracked campaigns out of an account's conversions", async () => {
  const untracked = (change) => series('9', (age) => ({ ...change(age), conversions: null }));
  const tracked = (change) => ['1', '2', '3'].flatMap((id) => series(id, change));
  const cheapClicks = untracked(onDays([1, 2, 3], { clicks: 3_000 }));
  expect(await find([...tracked(), ...cheapClicks])).toEqual([]);
  const brokenTag = tracked(onDays([1, 2], { conversions: 0 }));
  expect(await find([...brokenTag, ...untracked(() => times(10))])).toMatchObject([
    { kind: 'conversion_drop', level: 'account', moneyAtStake: usd('600.00') },
  ]);
});

it('does not take the chosen campaigns for the whole account', async () => {
  const rows = ['1', '2', '3'].flatMap((id) => series(id, onDays([1, 2], id !== '3' && times(3))));
  expect(await find(rows, {}, { campaignIds: ['1', '2'] })).toMatchObject([
    { campaignId: '1' },
    { campaignId: '2' },
  ]);
});

it('says that a fault has ended only if a later working day shows it', async () => {
  const dead = series('1', (age) => age <= 12 && null);
  expect(await find(dead, {}, { to: '2026-03-08' })).toMatchObject([{ ongoing: null }]);
  const offLately = series('1', (age) => ([1, 2].includes(age % 7) || age <= 4) && null);
  expect(await find(offLately)).toMatchObject([{ to: '2026-03-15', ongoing: true }]);
});

it('leaves paused and new campaigns alone, and counts the new', async () => {
  const rows = [
    ...series('paused', (age) => age < 4 && null),
    ...series('new', (age) => age < 3 && times(9), 12),
    ...series('steady'),
  ];
  const { call } = analyticsOver([{ rows, statuses: { paused: 'paused' } }]);
  expect((await call('find_anomalies')).totals).toMatchObject([
    { findings: 0, campaignsExamined: 2, campaignsTooNewToJudge: 1 },
  ]);
});

it('joins a long fault, and tells two faults apart, in a long range', async () => {
  const rows = series('1', (age) => (age === 2 || (age >= 22 && age <= 25)) && times(4));
  expect(await find(rows, {}, { from: '2026-02-15' })).toMatchObject([
    { from: '2026-02-21', to: '2026-02-24' },
    { from: '2026-03-16', to: '2026-03-16' },
  ]);
});
