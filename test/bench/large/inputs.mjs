import { DAY_MS, toTimestamp } from '../../../dist/libs/kernel/src/index.js';
import { query } from '../testbed.mjs';

const NOTHING = 'zanzibar';
const OLDEST_CHANGE = `SELECT id FROM approvals
  WHERE status = 'succeeded' AND key_id = $1 ORDER BY revision LIMIT 1`;

export const DASHBOARD = {
  title: 'Survey',
  widgets: [{ type: 'table', query: { metrics: ['spend'], by: 'campaign' } }],
};

const dayOf = (atMs) => toTimestamp(atMs).slice(0, 10);

/** Each is proposed, and then cancelled. With `until`, not even a cut runs unasked. */
async function writesFor(call, until) {
  const { items } = await call('list_campaigns', { status: 'active', search: 'Search' });
  const found = items.find(({ accepts }) =>
    ['bids', 'create_ad'].every((a) => accepts.includes(a)),
  );
  const { currency, period } = found.budget;
  const campaign = { accountId: found.accountId, campaignId: found.id };
  const [{ id: groupId }] = (await call('get_campaign', campaign)).groups;
  const budget = { ...campaign, amount: '777', currency, period };
  return {
    adjust_budget: { ...budget, until },
    adjust_bid: { ...campaign, currency, bids: [{ groupId, amount: '7.77' }], until },
    manage_campaign: { ...campaign, action: 'pause', until },
    add_negative_keywords: { ...campaign, phrases: [NOTHING] },
    create_ad: {
      ...campaign,
      groupId,
      headlines: ['Green tea', 'Black tea', 'White tea'],
      descriptions: ['Picked this spring', 'Sent the same day'],
      url: 'https://example.com/tea',
    },
    propose_plan: { items: [{ tool: 'adjust_budget', args: budget }] },
  };
}

/**
 * The values that the survey gives to each route and tool that has a field of that name. They are
 * what indexes and caches serve worst: old, rare, deep, or matching nothing.
 */
export async function inputsFor({ env, agency, extent, http, token }) {
  const { quietClient, quietKey, target, keys } = agency;
  const [{ id: approvalId }] = await query(env.DATABASE_URL, OLDEST_CHANGE, [keys[0].id]);
  const daysAgo = (days) => extent.lastMs - days * DAY_MS;
  const campaign = { accountId: target.accountId, campaignId: target.id };
  const call = (tool, args) => http.post(`/v1/tools/${tool}`, keys[0].key, args);
  const { id: dashboardId } = await call('create_dashboard', DASHBOARD);
  const firstIn = async (list) => (await http.get(`/v1/${list}`, token)).items[0]?.id;
  const span = (from, to) => (isDay) => {
    const spell = isDay ? dayOf : toTimestamp;
    return { from: spell(daysAgo(from)), to: spell(daysAgo(to)) };
  };

  return {
    /** For what is required. `{id}` goes by the word before it. */
    needed: {
      ...campaign,
      approvalId,
      dashboardId,
      approvals: approvalId,
      accounts: target.accountId,
      dashboards: dashboardId,
      connections: await firstIn('connections'),
      subject: NOTHING,
      month: dayOf(daysAgo(40)).slice(0, 7),
    },
    /** For what is optional, one at a time: by field, and then by a label for the value. */
    optional: {
      search: { 'no match': { search: NOTHING } },
      contains: { 'no match': { contains: NOTHING } },
      clientId: { 'quiet client': { clientId: quietClient.id } },
      client: { 'quiet client': { client: quietClient.label } },
      clients: { 'quiet client': { clients: [quietClient.label] } },
      keyId: { 'quiet key': { keyId: quietKey.id } },
      actor: { 'quiet key': { actor: quietKey.id } },
      idPrefix: { 'old approval': { idPrefix: approvalId.slice(0, 8) } },
      tool: { 'unused tool': { tool: 'create_ad' } },
      approvalId: { 'old approval': { approvalId } },
      status: { 'rare status': { status: 'failed' } },
      kind: { decisions: { kind: 'decision' } },
      account: { funding: { account: 'funding' } },
      cursor: { 'deep cursor': { cursor: String(Math.floor(extent.events / 10)) } },
      since: { 'since now': { since: toTimestamp(extent.lastMs + DAY_MS) } },
      from: { 'old days': span(120, 119), 'last hour': span(1 / 24, 0) },
      at: { 'old time': { at: toTimestamp(daysAgo(120)) }, yesterday: { at: dayOf(daysAgo(1)) } },
    },
    writes: await writesFor(call, toTimestamp(daysAgo(-1))),
    cleanUp: () =>
      http.send({
        method: 'DELETE',
        path: `/v1/dashboards/${dashboardId}`,
        headers: { authorization: `Bearer ${token}` },
      }),
  };
}
