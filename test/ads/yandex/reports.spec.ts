import { describe, expect, it } from '@jest/globals';
import { DAY_MS } from '#libs/kernel';
import { settle } from '../../../libs/ads/src/port/settle.js';
import { startYandex, yandexError } from './yandex-rig.js';

const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);
const WEEK = { level: 'campaign', from: daysAgo(14), to: daysAgo(8) } as const;
const HEADER = 'Date\tCampaignId\tImpressions\tClicks\tCost\tConversions\tRevenue';

const tsv = (...lines: string[]) => ({ status: 200, body: `${lines.join('\n')}\n` });
const sum = (rows, field: string) => rows.reduce((total, row) => total + Number(row[field]), 0);
const namesOf = (rig) => rig.seen('reports').map(({ body }) => JSON.parse(body).params.ReportName);

describe('figures', () => {
  it('add up alike at every level, and tell no conversions from no tracking', async () => {
    const rig = await startYandex();
    const levels = await Promise.all(
      ['campaign', 'group', 'keyword'].map((level) => rig.client().readMetrics({ ...WEEK, level })),
    );
    const totals = levels.map(({ rows }) =>
      ['impressions', 'clicks', 'spendMicros', 'conversions', 'revenueMicros'].map((field) =>
        sum(rows, field),
      ),
    );
    expect(Math.min(...totals[0])).toBeGreaterThan(0);
    expect(totals).toEqual([totals[0], totals[0], totals[0]]);
    expect(levels[0].basis).toMatchObject({ vat: 'excluded', attribution: 'last click' });

    const conversionsOf = async (name: string) => {
      const { rows } = await rig
        .client()
        .readMetrics({ ...WEEK, campaignIds: [(await rig.open(name)).id] });
      return rows.map(({ conversions }) => conversions);
    };
    expect(await conversionsOf('Конкуренты')).toEqual(Array(7).fill(0));
    expect(await conversionsOf('Бренд')).toEqual(Array(7).fill(null));
    // A paused campaign's report is the column line alone.
    expect(await conversionsOf('Садовая')).toEqual([]);
    expect(rig.seen('reports').at(-1)!.reply).toBe(`${HEADER}\n`);
    const [keyword] = (await rig.open('Столы')).keywords;
    expect(levels[2].rows[0]).toMatchObject({ groupId: keyword.groupId, keywordId: keyword.id });
  });

  it('count only the chosen goals, and include a campaign that no listing shows', async () => {
    const rig = await startYandex();
    const client = rig.client(rig.accounts[1]);
    const [all, orders] = [
      await client.readMetrics(WEEK),
      await client.readMetrics({ ...WEEK, goalIds: ['20002'] }),
    ];
    expect(sum(orders.rows, 'conversions')).toBe(sum(all.rows, 'conversions') * 0.75);
    expect(orders.basis.goals).toContain('20002');
    const listed = (await client.listCampaigns({ includeRemoved: true })).map(({ id }) => id);
    expect(all.rows.some(({ campaignId }) => !listed.includes(campaignId))).toBe(true);
  });

  it('are read by header, with -- as no value and fractions kept', async () => {
    const rig = await startYandex();
    rig.answer(
      'reports',
      tsv(
        'Revenue_20002_AUTO\tConversions_20002_AUTO\tCost\tConversions_7_AUTO\tRevenue_7_AUTO\tClicks\tImpressions\tCampaignId\tDate',
        '--\t--\t0\t--\t--\t0\t120\t7001\t2026-12-01',
        '5\t0.4\t9007199254740993\t--\t6\t31\t900\t7001\t2026-12-02',
      ),
    );
    expect(
      (await rig.client().readMetrics({ ...WEEK, goalIds: ['20002', '7'] })).rows,
    ).toMatchObject([
      {
        date: '2026-12-01',
        campaignId: '7001',
        impressions: 120,
        conversions: null,
        revenueMicros: null,
      },
      { clicks: 31, spendMicros: 9_007_199_254_740_993n, conversions: 0.4, revenueMicros: 11n },
    ]);
  });

  it('are refused where they cannot be read', async () => {
    const rig = await startYandex();
    const broken = [
      tsv(),
      tsv('<html>'),
      tsv(HEADER, '2026-12-01\t1\t9\t3'),
      tsv(HEADER, 'Total\t1\t9\t3\t5\t--\t--'),
      tsv(HEADER, '2026-12-01\t1\t\t3\t5\t--\t--'),
      tsv(HEADER, '2026-12-01\t1\t9\t3\t412.30\t--\t--'),
      tsv(HEADER, '2026-12-01\t1\t9\t3\t5\t0,4\t--'),
    ];
    for (const canned of broken) {
      rig.answer('reports', canned);
      expect(await settle(rig.client().readMetrics(WEEK))).toMatchObject({
        code: 'platform_reply_unreadable',
      });
    }
  });
});

describe('the queue', () => {
  it('is waited for within the deadline', async () => {
    const rig = await startYandex({ yandexDirect: { reportBuildMs: 300 } });
    expect((await rig.client().readMetrics(WEEK)).rows).not.toEqual([]);
    expect(rig.seen('reports').map(({ status }) => status)).toEqual([201, 200]);
  });

  it('does not fill up when a slow report is asked for again', async () => {
    const rig = await startYandex({ yandexDirect: { reportBuildMs: 120_000 } });
    for (const campaignIds of Array.from({ length: 7 }, (_, turn) =>
      turn % 2 ? ['1', '2'] : ['2', '1'],
    )) {
      const refusal = await settle(rig.client().readMetrics({ ...WEEK, campaignIds }));
      expect(refusal).toMatchObject({ code: 'report_not_ready' });
      expect(refusal.retryAfterSeconds).toBeGreaterThan(90);
    }
    // The name changes on the hour.
    expect(new Set(namesOf(rig)).size).toBeLessThanOrEqual(2);
    await settle(rig.client().readMetrics(WEEK));
    expect(namesOf(rig).indexOf(namesOf(rig).at(-1))).toBe(7);
  });

  it('is paced for one account after "56", and for no other', async () => {
    const rig = await startYandex({ yandexDirect: { reportsPerTenSeconds: 1 } });
    await rig.client().readMetrics(WEEK);
    const startedMs = performance.now();
    const second = rig.client().readMetrics({ ...WEEK, level: 'group' });
    await rig.client(rig.accounts[1]).readMetrics(WEEK);
    while (!rig.seen('reports').some(({ status }) => status === 400)) await rig.writes();
    await rig.client().listCampaigns({ includeRemoved: false });
    expect(await settle(rig.client().readMetrics(WEEK))).toMatchObject({
      code: 'report_not_ready',
    });
    expect(performance.now() - startedMs).toBeLessThan(9_000);

    expect((await second).rows).not.toEqual([]);
    expect(performance.now() - startedMs).toBeGreaterThan(9_900);
    expect(rig.seen('reports').filter(({ status }) => status === 400)).toMatchObject([
      { reply: expect.stringContaining('"error_code":"56"') },
    ]);
  });

  it('renews a refused token, and gives any other error as final', async () => {
    const rig = await startYandex();
    rig.answer('reports', yandexError('53', 400), 1);
    expect((await rig.client().readMetrics(WEEK)).rows).not.toEqual([]);
    expect(rig.seen('token')).toHaveLength(2);
    expect(await settle(rig.client().readMetrics({ ...WEEK, from: daysAgo(0) }))).toMatchObject({
      code: 'platform_refused',
      message: expect.stringContaining('4001'),
    });
  });
});
