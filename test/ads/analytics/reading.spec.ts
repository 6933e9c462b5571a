import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { analyticsOver, refuse, row } from './fakes.js';

const rows = [row('1', 1)];

describe('the cache', () => {
  it('merges equal reads, keeps them for a minute, and says when they were made', async () => {
    const { call, queries, clock } = analyticsOver([{ rows, beforeMetrics: () => setTimeout(5) }]);
    await Promise.all([call('get_metrics'), call('get_metrics'), call('compare_platforms')]);
    clock.atMs += 59_000;
    expect((await call('get_metrics')).accounts[0].readAt).toBe('2026-03-18T12:00:00.000Z');
    expect(queries).toHaveLength(1);
    clock.atMs += 2_000;
    expect((await call('get_metrics')).accounts[0].readAt).toBe('2026-03-18T12:01:01.000Z');
    expect(queries).toHaveLength(2);
  });

  it('keeps tenants, connections, goals and queries apart', async () => {
    const { call, queries, accounts } = analyticsOver([{ rows }]);
    await call('get_metrics');
    await call('get_metrics', {}, { tenantId: 'another' });
    await call('get_metrics', { campaignIds: ['1'] });
    accounts[0].connectionId = 'reconnected';
    await call('get_metrics');
    accounts[0].goalIds = ['7'];
    expect((await call('get_metrics')).accounts[0].goalIds).toEqual(['7']);
    expect(queries).toHaveLength(5);
    expect(queries[4].goalIds).toEqual(['7']);
  });

  it('does not keep a failure', async () => {
    const { call, accounts } = analyticsOver([{ rows, beforeMetrics: () => refuse('down') }]);
    expect(await call('get_metrics')).toMatchObject({ code: 'down' });
    accounts[0].beforeMetrics = undefined;
    expect((await call('get_metrics')).items).toHaveLength(1);
  });
});

describe('accounts', () => {
  it('that fail or hang are named, and the rest answer', async () => {
    const { call, accounts } = analyticsOver(
      [
        { rows, beforeMetrics: () => refuse('down') },
        { rows, beforeMetrics: () => new Promise(() => {}) },
        { rows },
      ],
      200,
    );
    const { gaps, totals, notes } = await call('compare_platforms');
    expect(gaps).toMatchObject([
      { accountIds: [accounts[0].id], code: 'down' },
      { accountIds: [accounts[1].id], code: 'out_of_time' },
    ]);
    expect(totals).toMatchObject([{ accounts: 1, clicks: 10 }]);
    expect(notes[0]).toMatch(/^Incomplete: 2 of 3/);
  });

  it('that all fail refuse the call, with each cause', async () => {
    const { call } = analyticsOver(
      ['down', 'denied'].map((code) => ({ beforeMetrics: () => refuse(code) })),
    );
    expect((await call('build_report')).message).toMatch(/None of the 2 .* down.* denied/);
  });

  it('whose report is being built make the whole call wait for the slowest', async () => {
    const waiting = [5, 20].map((wait) => ({
      beforeMetrics: () => refuse('report_not_ready', wait),
    }));
    const { call, files } = analyticsOver([{ rows }, ...waiting]);
    expect(await call('build_report')).toMatchObject({
      code: 'report_not_ready',
      retryAfterSeconds: 20,
    });
    expect(files).toEqual([]);
  });

  it('are read sixteen at a time', async () => {
    let [now, most] = [0, 0];
    async function beforeMetrics() {
      most = Math.max(most, (now += 1));
      await setTimeout(5);
      now -= 1;
    }
    const { call } = analyticsOver(Array.from({ length: 50 }, () => ({ beforeMetrics })));
    expect((await call('compare_platforms')).totals[0].accounts).toBe(50);
    expect(most).toBe(16);
  });

  it("are those in the key's scope, each once", async () => {
    const { call, accounts } = analyticsOver([{ rows }, { rows }]);
    const [mine, other] = accounts.map(({ id }) => id);
    const scoped = (args) => call('get_metrics', args, { scope: { accountIds: [mine] } });
    expect((await scoped({})).accounts).toMatchObject([{ id: mine }]);
    expect((await scoped({ accountIds: [mine, mine] })).totals[0].clicks).toBe(10);
    expect(await scoped({ accountIds: [mine, other] })).toMatchObject({ code: 'out_of_scope' });
    expect((await scoped({ accountIds: ['none'] })).message).toMatch(/^accountIds: none: /);
    expect(await scoped({ platforms: ['vk_ads'] })).toMatchObject({ code: 'no_ad_accounts' });
  });

  it.each(['get_metrics', 'build_report'])(
    'keep their figures without names in %s',
    async (tool) => {
      const { call } = analyticsOver([{ rows, campaigns: () => refuse('down') }]);
      const { items, notes } = await call(tool, { campaignIds: ['1', '9'] });
      expect(items).toMatchObject([{ campaignId: '1', name: null, clicks: 10 }]);
      expect(notes.join(' ')).toMatch(
        /Only the campaignIds.*campaignIds 9:.*names could not be read/,
      );
    },
  );
});
