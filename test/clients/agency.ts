import { randomUUID } from 'node:crypto';
import { expect } from '@jest/globals';
import { order, scriptedRuns } from '../runs/runner.js';
import { Http, Member, PASSWORD } from '../support/clients.js';
import { eventually } from '../support/eventually.js';
import type { World } from '../support/world.js';

let lastBotId = 0;

export async function joinLimited(owner: Member, clientIds: string[], role = 'approver') {
  const { token } = await owner.ok('POST', '/v1/invitations', { role, clientIds });
  const email = `${randomUUID()}@example.com`;
  const session = await owner.ok('POST', '/v1/auth/join', { token, email, password: PASSWORD });
  return new Member(owner.url, session, email);
}

/** An agency whose clients "Alder" and "Birch" have an account, an approver and a key each. */
export async function newAgency(world: World) {
  const { owner, agent, tenantId } = await world.newTenant();
  const { items: accounts } = await owner.ok('GET', '/v1/accounts');
  const assign = async (accountId: string, client: string | null) =>
    (await owner.ok('PATCH', `/v1/accounts/${accountId}`, { client })).client;

  async function newClient(label: string, account) {
    const { id } = await assign(account.id, label);
    const member = await joinLimited(owner, [id]);
    const key = await member.newAgent({ name: `${label} agent` });
    const { items: campaigns } = await key.result('list_campaigns', { status: 'active' });
    const [{ id: campaignId, budget }] = campaigns;
    const change = (by: number) => ({
      accountId: account.id,
      campaignId,
      amount: String(Number(budget.amount) + by),
      currency: budget.currency,
      period: budget.period,
    });
    const propose = (by: number, asker = key, extra = {}) =>
      asker.result('adjust_budget', { ...change(by), reason: `${label} sells well`, ...extra });
    return { id, label, account, campaigns, campaignId, member, key, change, propose };
  }
  const [a, b] = [await newClient('Alder', accounts[0]), await newClient('Birch', accounts[1])];
  return { owner, agent, tenantId, accounts, assign, a, b };
}

export type Agency = Awaited<ReturnType<typeof newAgency>>;

export const spendDashboard = (title: string, accountIds?: string[]) => ({
  title,
  widgets: [{ type: 'table', query: { metrics: ['spend'], by: 'campaign', accountIds } }],
});

/** Gives a client one of everything. Each id is under the name that routes and tools have for it. */
export async function furnish(world: World, { owner, agent }: Agency, client: Agency['a'], runs) {
  const { id: clientId, label, account, member, key, propose } = client;
  const done = await propose(1, key, { until: new Date(Date.now() + 864e5).toISOString() });
  await member.decide('approve', done);
  await member.reaches(done, 'succeeded');
  const rejected = await propose(2, agent);
  await member.decide('reject', rejected, { reason: `${label} said no` });
  const pending = await propose(3);
  await key.call('get_campaign', { accountId: account.id, campaignId: '1' });
  await owner.ok('PATCH', `/v1/accounts/${account.id}`, { monthlyTarget: '4000' });

  const dashboard = await key.result('create_dashboard', spendDashboard(`${label} week`));
  const link = await member.ok('POST', `/v1/dashboards/${dashboard.id}/links`, { version: 1 });
  const report = (await key.result('build_report')).csv.url.split('/').at(-1);
  const task = `${label} needs a look\n${order('list_accounts')}`;
  const run = await runs.start(task, { keyId: key.keyId }, member);
  await runs.until(run, { status: 'succeeded' }, member);
  const token = await member.ok('POST', '/v1/decision-tokens', { name: `${label} queue` });
  const invitation = await owner.ok('POST', '/v1/invitations', {
    role: 'viewer',
    clientIds: [clientId],
  });
  const botId = ++lastBotId;
  const { channel } = await owner.ok('POST', '/v1/channels', {
    kind: 'telegram',
    name: `${label} chat`,
    botToken: `${botId}:sandbox-token-of-a-bot`,
    chatId: '-100',
    mode: 'webhook',
    clientIds: [clientId],
  });
  const { command } = await member.ok('POST', `/v1/channels/${channel.id}/link-code`);
  const message = { userId: 7, text: command };
  await world.control('POST', `telegram/bots/${botId}/messages`, message);
  const [chatLink] = await eventually(async () => {
    const { items } = await member.ok('GET', '/v1/chat-links');
    expect(items).toHaveLength(1);
    return items;
  });
  const ids = {
    clientId,
    accountId: account.id,
    campaignId: client.campaignId,
    approvalId: pending.id,
    doneId: done.id,
    rejectedId: rejected.id,
    keyId: key.keyId,
    memberId: member.session.memberId,
    dashboardId: dashboard.id,
    dashboardLinkId: link.id,
    runId: run.id,
    decisionTokenId: token.id,
    invitationId: invitation.id,
    channelId: channel.id,
    chatLinkId: chatLink.id,
  };
  return {
    ids,
    report,
    linkToken: link.url.split('=')[1],
    token: new Http(world.url, token.token),
  };
}

/** What the agency does across both clients, none of which is either's to see. */
export async function furnishAcross({ owner, agent, a, b }: Agency, runs) {
  const plan = (by: number) =>
    agent.result('propose_plan', {
      reason: 'Move money from Birch to Alder',
      items: [a, b].map((client) => ({ tool: 'adjust_budget', args: client.change(by) })),
    });
  const [ran, waiting, trimmed] = [await plan(4), await plan(5), await plan(6)];
  await owner.ok('POST', `/v1/approvals/${trimmed.id}/edit`, { version: 1, args: { drop: [2] } });
  await owner.decide('approve', ran);
  await owner.reaches(ran, 'succeeded');
  const both = await agent.result('create_dashboard', spendDashboard('All the clients'));
  const commented = spendDashboard('With a comment', [a.account.id]);
  const widgets = [...commented.widgets, { type: 'text', text: 'Better than Birch' }];
  const { id: commentedId } = await agent.result('create_dashboard', { ...commented, widgets });
  await agent.result('list_campaigns', { accountId: a.account.id, search: 'Birch' });
  const run = await runs.start(`Compare with Birch\n${order('list_accounts')}`);
  await runs.until(run, { status: 'succeeded' });
  const { keyId } = await owner.newAgent({ name: 'Alder and Birch', clientIds: [a.id, b.id] });
  const connection = await owner.ok('POST', '/v1/connections', {
    platform: 'yandex_direct',
    sandbox: true,
  });
  await owner.ok('PATCH', '/v1/accounts', {
    accountIds: connection.accounts.map(({ id }) => id),
    client: b.label,
  });
  const ids = [waiting.id, trimmed.id, `${ran.id}-item-2`, both.id, commentedId, run.id, keyId];
  return { ran, ids: [...ids, connection.id] as string[] };
}

export const withRuns = (world: World, agency: Agency) => scriptedRuns(world.sandbox.url, agency);
