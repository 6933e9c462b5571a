import { describe, expect, it, jest } from '@jest/globals';
import { startRig } from '../rig.js';
import { campaignOf, lastDays, refusal, rowsFor, useSharedRig } from './google-rig.js';

const rig = useSharedRig({ pageRows: 200 });

const read = (query = {}, account = 0) =>
  rig.client(rig.accounts[account]).readMetrics({ level: 'campaign', ...lastDays(30), ...query });

const FIGURES = ['impressions', 'clicks', 'spendMicros', 'conversions', 'revenueMicros'];
const sum = (rows, figure: string) => rows.reduce((total, row) => total + Number(row[figure]), 0);
const totals = ({ rows }) => FIGURES.map((figure) => sum(rows, figure));
const oneRow = (metrics: unknown, more = {}) => ({
  campaign: { id: '1' },
  segments: { date: '2026-12-01' },
  metrics,
  ...more,
});

it('gives the same sums by campaign, group and keyword, across pages', async () => {
  const campaignIds = await Promise.all(
    ['Loose leaf', 'Matcha'].map(async (name) => (await campaignOf(rig, name)).id),
  );
  const [campaigns, groups, keywords] = await Promise.all(
    ['campaign', 'group', 'keyword'].map((level) => read({ level, campaignIds })),
  );
  expect([campaigns, groups, keywords].map(({ rows }) => rows.length)).toEqual([60, 90, 270]);
  expect(totals(campaigns).every((total) => total > 0)).toBe(true);
  expect(totals(groups)).toEqual(totals(campaigns));
  expect(totals(keywords)).toEqual(totals(campaigns));
  expect(new Set(keywords.rows.map((row) => `${row.groupId}~${row.keywordId}`)).size).toBe(9);
  expect(campaigns.basis).toMatchObject({
    vat: 'excluded',
    goals: expect.stringContaining('primary'),
  });
});

it("keeps a removed campaign's spend, and has no rows for idle days", async () => {
  const { id } = await campaignOf(rig, 'Clearance');
  const { rows } = await read(lastDays(90));
  expect(rows.filter(({ campaignId }) => campaignId === id)).toHaveLength(41);
});

it("trap: counts days in the client's zone, not in UTC or its manager's", async () => {
  // 06:00 on the 2nd in Tokyo. In UTC, and for the manager in Los Angeles, it is still the 1st.
  const now = new Date('2026-12-01T21:00:00Z');
  jest.useFakeTimers({
    now,
    doNotFake: [
      'setTimeout',
      'clearTimeout',
      'setInterval',
      'clearInterval',
      'setImmediate',
      'clearImmediate',
      'nextTick',
      'queueMicrotask',
      'performance',
      'hrtime',
    ],
  });
  try {
    const datesOf = async (account: number) => [
      ...new Set(
        (await read({ from: '2026-12-01', to: '2026-12-02' }, account)).rows.map(
          ({ date }) => date,
        ),
      ),
    ];
    expect(rig.accounts[1].timeZone).toBe('Asia/Tokyo');
    expect(await datesOf(1)).toEqual(['2026-12-01', '2026-12-02']);
    expect(await datesOf(0)).toEqual(['2026-12-01']);
  } finally {
    jest.useRealTimers();
  }
});

describe('conversions', () => {
  it('are zero where none happened, and null where none are tracked', async () => {
    const { id } = await campaignOf(rig, 'Teaware');
    const [wasted, untracked] = [await read({ campaignIds: [id] }), await read({}, 1)];
    const kinds = ({ rows }) =>
      new Set(rows.map((row) => `${row.conversions} ${row.revenueMicros}`));
    expect([kinds(wasted), kinds(untracked)]).toEqual([new Set(['0 0']), new Set(['null null'])]);
    expect(untracked.basis.goals).toContain('tracks no conversions');
  });

  it.each(['campaign', 'keyword'])(
    'follow the chosen actions by %s, and cost is counted once',
    async (level) => {
      const week = { level, ...lastDays(7) };
      const [usual, purchases, signUps, both] = await Promise.all(
        [undefined, ['1'], ['2'], ['1', '2']].map((goalIds) => read({ ...week, goalIds })),
      );
      const [purchaseCount, signUpCount] = [purchases, signUps].map(({ rows }) =>
        sum(rows, 'conversions'),
      );
      expect(purchases.rows).toEqual(usual.rows);
      expect(signUpCount).toBeGreaterThan(0);
      expect(totals(both)).toEqual(totals(usual).with(3, purchaseCount + signUpCount));
      expect(both.basis.goals).toBe('Purchase (1), Newsletter sign-up (2)');
    },
  );

  it('are null, not zero, for a goal that the account does not have', async () => {
    const { rows, basis } = await read({ goalIds: ['404'] });
    expect(new Set(rows.map((row) => row.conversions))).toEqual(new Set([null]));
    expect(basis.goals).toContain('no conversion action 404');
  });

  it("count for a manager's action, on a day without delivery", async () => {
    const segments = { date: '2026-12-01', conversionAction: 'customers/9/conversionActions/77' };
    const row = oneRow({ allConversions: 0.5, allConversionsValue: 33.3 }, { segments });
    rig.tap.intercept = rowsFor('segments.conversion_action', [row]);
    expect((await read({ goalIds: ['77'], campaignIds: ['1'] })).rows).toMatchObject([
      { spendMicros: 0n, conversions: 0.5, revenueMicros: 33_300_000n },
    ]);
  });
});

describe('a report', () => {
  it('keeps every digit of a cost, and reads absent metrics as zero', async () => {
    rig.tap.intercept = rowsFor('metrics.clicks', [oneRow({ costMicros: '9007199254740993' })]);
    expect((await read()).rows).toEqual([
      {
        date: '2026-12-01',
        campaignId: '1',
        impressions: 0,
        clicks: 0,
        spendMicros: 9_007_199_254_740_993n,
        conversions: 0,
        revenueMicros: 0n,
      },
    ]);
  });

  it('is refused whole if a row cannot be read', async () => {
    const metrics = [
      { clicks: 'many' },
      { costMicros: '1.5' },
      { conversions: '2' },
      { conversionsValue: null },
    ];
    for (const row of [null, {}, ...metrics.map((each) => oneRow(each))]) {
      rig.tap.intercept = rowsFor('metrics.clicks', [oneRow({}), row]);
      await expect(read()).rejects.toMatchObject(refusal('platform_reply_unreadable'));
    }
  });

  it('puts only checked dates and ids in its query', async () => {
    await expect(read({ to: "2026-12-01' AND" })).rejects.toMatchObject(refusal('invalid_input'));
    expect((await read({ campaignIds: ['1) AND'] })).rows).toEqual([]);
    expect((await read({ campaignIds: [] })).rows).toEqual([]);
    expect(rig.tap.seen.filter(({ body }) => body.includes('1) AND'))).toEqual([]);
  });

  it("names Google's limit on old days", async () => {
    await expect(read({ from: '2015-01-01' })).rejects.toMatchObject(
      refusal('platform_refused', '37 months'),
    );
  });

  it('covers the extra campaigns of a large sandbox', async () => {
    const large = await startRig({ extraCampaigns: 300 });
    const report = await large.client().readMetrics({ level: 'campaign', ...lastDays(60) });
    await large.close();
    expect(report.rows.length - (await read(lastDays(60))).rows.length).toBe(300 * 60);
  });
});

describe('funds', () => {
  const funds = (account: number) => rig.client(rig.accounts[account]).readFunds();
  const budget = (fields: object) => ({
    accountBudget: { approvedStartDateTime: '2020-01-01 00:00:00', ...fields },
  });

  it('are room to spend on an invoiced account, and otherwise not available', async () => {
    expect(await funds(0)).toEqual({ kind: 'spending_room', micros: 8_250_000_000n });
    expect(await funds(1)).toEqual({
      kind: 'unavailable',
      reason: expect.stringContaining('no invoiced'),
    });
  });

  it('come from the budget in force, and may be overspent', async () => {
    rig.tap.intercept = rowsFor('account_budget', [
      budget({ approvedEndDateTime: '2021-01-01 00:00:00', adjustedSpendingLimitMicros: '900' }),
      budget({ approvedStartDateTime: '2999-01-01 00:00:00', adjustedSpendingLimitMicros: '900' }),
      budget({ adjustedSpendingLimitMicros: '100', amountServedMicros: '130' }),
    ]);
    expect(await funds(0)).toEqual({ kind: 'spending_room', micros: -30n });
  });

  it('are not zero when unlimited', async () => {
    rig.tap.intercept = rowsFor('account_budget', [
      budget({ adjustedSpendingLimitType: 'INFINITE' }),
    ]);
    expect(await funds(0)).toEqual({
      kind: 'unavailable',
      reason: expect.stringContaining('unlimited'),
    });
  });
});
