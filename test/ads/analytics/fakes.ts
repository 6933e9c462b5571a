import { Map } from 'immutable';
import { dateOf, dayOf, Refusal, RefusalError } from '#libs/kernel';
import { analyticsTools } from '../../../libs/ads/src/analytics/analytics-tools.js';
import { Surveyor } from '../../../libs/ads/src/analytics/surveyor.js';
import { adAccountsSlice } from '../../../libs/ads/src/connections/connections.slice.js';
import type { MetricsRow } from '../../../libs/ads/src/port/metrics.js';

/** A Wednesday. */
const TODAY = dayOf('2026-03-18');
export const micros = (units: number) => BigInt(Math.round(units * 1e6));
export const usd = (amount: string) => ({ amount, currency: 'USD' });
export const refuse = (code: string, retryAfterSeconds?: number) => {
  throw new RefusalError(new Refusal(503, code, `It is ${code}.`, retryAfterSeconds));
};

/** One day of a campaign, `age` days before today, with whole units of money. */
export function row(campaignId: string, age: number, figures: object = {}): MetricsRow {
  const { spend = 10, revenue = null, ...rest } = figures;
  return {
    date: dateOf(TODAY - age),
    campaignId,
    impressions: 1_000,
    clicks: 10,
    conversions: 1,
    spendMicros: micros(spend),
    revenueMicros: revenue === null ? null : micros(revenue),
    ...rest,
  };
}

/** The real tools over accounts that are plain data. An account may replace any read. */
export function analyticsOver(specs: object[], readTimeMs?: number) {
  const accounts = specs.map((spec, index) => ({
    id: `google_ads:${1_000_000_001 + index}`,
    platform: 'google_ads',
    name: `Account ${index + 1}`,
    currency: 'USD',
    timeZone: 'UTC',
    sandbox: false,
    rows: [],
    ...spec,
  }));
  const queries = [];
  const files: string[] = [];
  const clock = { atMs: Date.parse('2026-03-18T12:00Z'), nowMs: () => clock.atMs };
  const open = async (_tenantId, account) => ({
    async readMetrics(query) {
      queries.push({ accountId: account.id, ...query });
      await account.beforeMetrics?.();
      const { from, to, campaignIds } = query;
      return {
        rows: account.rows.filter(
          ({ date, campaignId }) =>
            date >= from && date <= to && (campaignIds?.includes(campaignId) ?? true),
        ),
        basis: { goals: 'purchases', attribution: 'last click', vat: 'excluded', ...account.basis },
      };
    },
    listCampaigns: async () =>
      account.campaigns?.() ??
      [...new Set(account.rows.map(({ campaignId }) => campaignId))].map((id: string) => ({
        id,
        name: account.names?.(id) ?? `Campaign ${id}`,
        status: account.statuses?.[id] ?? 'active',
      })),
    listKeywords: async () => [],
    readFunds: async () => account.funds?.() ?? { kind: 'balance', micros: micros(1_000) },
  });
  const save = async (_context, csv: string) => ({ url: `csv-${files.push(csv)}`, expiresAt: '' });
  const tools = analyticsTools(new Surveyor({ open }, clock, readTimeMs), { save });

  async function call(name: string, args = {}, context = {}) {
    const tool = tools.find((each) => each.name === name);
    const connections = accounts.map(({ platform, sandbox, ...account }) => ({
      id: account.connectionId ?? 'connection',
      platform,
      sandbox,
      accounts: [account],
    }));
    const ofEach = (valueOf) =>
      Map(accounts.map((each) => [each.id, valueOf(each)])).filter(Boolean);
    const clientByAccount = ofEach(({ client }) => client && `id of ${client}`);
    const clients = {
      labels: Map(clientByAccount.valueSeq().map((id) => [id, id.replace('id of ', '')])),
      clientByAccount,
      targetByAccount: ofEach(({ target }) => target && String(micros(target))),
    };
    const state = { [adAccountsSlice.name]: connections, access: { clients } };
    const reply = await tool.run(tool.input.parse(args), {
      tenantId: 'tenant',
      keyId: 'key',
      scope: {},
      state,
      ...context,
    });
    return reply instanceof Refusal ? reply : JSON.parse(JSON.stringify(reply));
  }
  return { call, accounts, queries, files, clock };
}
