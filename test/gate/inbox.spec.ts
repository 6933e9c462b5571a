import { beforeAll, describe, expect, it, jest } from '@jest/globals';
import { Database } from '#libs/database';
import { DAY_MS } from '#libs/kernel';
import { previewView } from '../../libs/gate/src/approvals/preview.view.js';
import { realKeys } from '../ads/connections/tapped-world.js';
import { Member } from '../support/clients.js';
import { eventually } from '../support/eventually.js';
import { firstCampaign, useWorld } from '../support/world.js';

const world = useWorld();
const usd = (amount: string) => ({ amount, currency: 'USD' });
const platform = 'google_ads';

async function newTenant() {
  const tenant = await world.newTenant();
  const campaign = await firstCampaign(tenant.agent);
  const { reason: _reason, ...ids } = campaign.target;
  const raise = (amount: string) => tenant.agent.result('adjust_budget', campaign.budget(amount));
  return { ...tenant, campaign, ids, raise };
}

describe('a preview', () => {
  let tenant, details;
  beforeAll(async () => {
    tenant = await newTenant();
    details = await tenant.agent.result('get_campaign', tenant.ids);
  });
  const risksOf = async (tool: string, args: object) => {
    const { preview } = await tenant.agent.result(tool, { ...tenant.campaign.target, ...args });
    return [preview.risk.level, ...preview.risk.reasons.map(({ code }) => code)];
  };
  const bidsOf = (...amounts: string[]) =>
    amounts.map((amount, at) => {
      const { groupId, id: keywordId } = details.keywords[at];
      return { groupId, keywordId, amount };
    });

  it('calls a doubled budget or bid, an archive and a new domain high risks', async () => {
    const { budget } = tenant.campaign;
    expect(await risksOf('adjust_budget', budget('99.99'))).toEqual(['normal']);
    expect(await risksOf('adjust_budget', budget('1'))).toEqual(['normal']);
    expect(await risksOf('adjust_budget', budget('100'))).toEqual(['high', 'large_multiple']);
    const bids = (...amounts) =>
      risksOf('adjust_bid', { currency: 'USD', bids: bidsOf(...amounts) });
    expect(await bids('1.60', '1.99')).toEqual(['normal']);
    expect(await bids('1.60', '2')).toEqual(['high', 'large_multiple']);

    const ad = {
      groupId: details.groups[0].id,
      headlines: ['Fresh tea', 'Small batches', 'Ships today'],
      descriptions: ['Picked this spring.', 'Order by noon.'],
    };
    const [usedUrl] = details.ads[0].urls;
    expect(await risksOf('create_ad', { ...ad, url: usedUrl })).toEqual(['normal']);
    expect(await risksOf('create_ad', { ...ad, url: 'https://other.example' })).toEqual([
      'high',
      'new_domain',
    ]);

    const { accounts } = await tenant.owner.ok('POST', '/v1/connections', {
      platform: 'vk_ads',
      sandbox: true,
    });
    const accountId = accounts[0].id;
    const [{ id: campaignId }] = (await tenant.agent.result('list_campaigns', { accountId })).items;
    const archive = { accountId, campaignId, action: 'archive' };
    expect(await risksOf('manage_campaign', archive)).toEqual(['high', 'irreversible']);
  });

  it('shows what dropping a row would give, and stores nothing', async () => {
    const { owner, agent, campaign } = tenant;
    const bids = bidsOf(details.keywords[0].bid.amount, '5', '1.07');
    const approval = await agent.result('adjust_bid', {
      ...campaign.target,
      currency: 'USD',
      bids,
    });
    // The first row changes nothing, so the preview leaves it out.
    expect(approval.preview.changes).toMatchObject([
      { row: 1, subject: { id: bids[1].keywordId } },
      { row: 2, subject: { id: bids[2].keywordId } },
    ]);
    const args = { bids: [bids[2]] };
    const { body: draft } = await owner.decide('preview', approval, { args });
    expect(draft).toMatchObject({
      args,
      preview: { changes: [{ row: 0 }], risk: { level: 'normal' } },
    });
    expect(await owner.ok('GET', `/v1/approvals/${approval.id}`)).toEqual(approval);
    expect((await owner.decide('edit', approval, { args })).body).toMatchObject({
      ...draft,
      version: 2,
    });

    const codeOf = async (version: number, change: object) =>
      (await owner.decide('preview', { ...approval, version }, { args: change })).body.code;
    expect(await codeOf(1, args)).toBe('version_outdated');
    expect(await codeOf(2, { bids })).toBe('edit_changes_target');
    expect(await codeOf(2, { bids: [] })).toBe('invalid_input');
  });

  it.each([
    ['2027-01-01T12:00:00Z', 'UTC', '3040.00'],
    ['2027-01-29T12:00:00Z', 'UTC', '700.00'],
    ['2027-01-31T20:00:00Z', 'America/New_York', '300.00'],
    ['2027-01-31T20:00:00Z', 'Asia/Tokyo', '3040.00'],
  ])("counts the worst case from %s to the month's end in %s", (now, timeZone, amount) => {
    const preview = { changes: [], worstCase: { day: usd('300.00'), month: usd('3040.00') } };
    const billing = { timeZone, laterDayMicros: '200000000' };
    expect(previewView({ preview, billing }, Date.parse(now)).worstCase.restOfMonth).toEqual(
      usd(amount),
    );
    // As stored before there were risks and time zones.
    expect(previewView({ preview }, Date.parse(now))).toMatchObject({
      worstCase: { restOfMonth: usd('3040.00') },
      risk: { level: 'normal', reasons: [] },
    });
  });

  it("has the campaign's last seven days beside it, free and as get_metrics gives them", async () => {
    const { owner, agent, ids } = tenant;
    const path = `/v1/accounts/${ids.accountId}/campaigns`;
    const balance = await owner.balance();
    const recent = await owner.ok('GET', `${path}/${ids.campaignId}/recent`);
    expect(await owner.balance()).toEqual(balance);
    const { from, to, days } = recent;
    expect([days.length, days[0].date, days[6].date]).toEqual([7, from, to]);
    const metrics = await agent.result('get_metrics', {
      from,
      to,
      accountIds: [ids.accountId],
      campaignIds: [ids.campaignId],
    });
    expect(metrics.totals[0]).toMatchObject({
      spend: recent.spend,
      conversions: recent.conversions,
    });
    expect((await owner.send('GET', `${path}/1/recent`)).status).toBe(404);
    const stranger = (await world.newTenant()).owner;
    expect((await stranger.send('GET', `${path}/${ids.campaignId}/recent`)).status).toBe(404);
  });
});

it("tells an approval's steps in order, with who took each", async () => {
  const { owner, agent, raise } = await newTenant();
  const approval = await raise('60');
  await owner.decide('edit', approval, { args: { amount: '55', reason: 'Go slowly' } });
  await world.control('POST', 'faults', { platform, fault: 'rate_limit', count: 1 });
  await owner.decide('approve', { ...approval, version: 2 });
  await owner.reaches(approval, 'succeeded');
  const member = { kind: 'member', id: owner.session.memberId };
  const path = `/v1/approvals/${approval.id}/timeline`;
  expect((await owner.ok('GET', path)).items).toMatchObject([
    { type: 'requested', at: approval.createdAt, actor: { kind: 'key', id: agent.keyId } },
    { type: 'edited', actor: member, note: 'Go slowly' },
    { type: 'approved', actor: member, version: 2 },
    { type: 'sending', actor: { kind: 'system', id: null } },
    { type: 'deferred', nextTryAt: expect.any(String) },
    { type: 'sending' },
    { type: 'ended', status: 'succeeded', code: 'applied' },
  ]);
  expect((await (await world.newTenant()).owner.send('GET', path)).status).toBe(404);
});

it('lists several statuses at once, leaves out what ended long ago, and counts', async () => {
  const { owner, campaign, raise } = await newTenant();
  const [stale, rejected, pending] = [await raise('61'), await raise('62'), await raise('63')];
  await world.control('POST', 'edits', { platform, campaignId: campaign.id, budgetAmount: '70' });
  await owner.decide('approve', stale);
  await owner.decide('reject', rejected, { reason: 'Too much' });
  await owner.reaches(stale, 'stale');
  const idsSince = async (offsetMs: number) => {
    const since = new Date(world.clock.nowMs() + offsetMs).toISOString();
    const { items } = await owner.ok('GET', `/v1/approvals?status=pending,stale&since=${since}`);
    return items.map(({ id }) => id);
  };
  expect(await idsSince(-DAY_MS)).toEqual([pending.id, stale.id]);
  expect(await idsSince(1_000)).toEqual([pending.id]);
  expect(await owner.ok('GET', '/v1/approvals/counts')).toEqual({ pending: 1, unknown: 0 });
});

describe("a person's pause", () => {
  const pause = async (member, ...campaigns) =>
    (await member.ok('POST', '/v1/campaigns/pause', { campaigns })).items;

  it('lands once while frozen, as their own approval, and no agent sees it', async () => {
    const { owner, agent, tenantId, campaign, ids } = await newTenant();
    const approver = await owner.invite('approver');
    await approver.ok('PUT', '/v1/freeze');
    const balance = await owner.balance();
    await world.control('POST', 'faults', { platform, fault: 'drop_reply_after_write', count: 1 });
    const [first, twice, missing] = await pause(approver, ids, ids, { ...ids, campaignId: '1' });
    const { memberId } = approver.session;
    expect(await owner.reaches(first.approval, 'succeeded')).toMatchObject({
      key: null,
      decision: { by: 'member', memberId },
    });
    expect(twice.approval.id).toBe(first.approval.id);
    expect(missing.problem.code).toBe('campaign_not_found');
    expect(await world.writesTo(campaign.id)).toMatchObject([{ operation: 'pause' }]);
    expect(await owner.balance()).toEqual(balance);
    const actor = { type: 'member', id: memberId };
    expect(
      (await world.events(tenantId)).filter(({ type }) => type.startsWith('Approval')),
    ).toMatchObject([
      { type: 'ApprovalRequested', actor },
      { type: 'ApprovalGranted', actor },
      { type: 'ApprovalEnded' },
    ]);

    expect(await pause(approver, ids)).toMatchObject([{ problem: { code: 'no_change' } }]);
    expect((await agent.result('list_approvals')).items).toEqual([]);
    expect((await agent.call('get_approval', { approvalId: first.approval.id })).status).toBe(404);
    expect((await agent.result('list_changes')).items).toMatchObject([
      { proposedBy: { memberId } },
    ]);
  });

  it('works with no balance at all, and though another account cannot be read', async () => {
    const node = await world.startNode({
      STARTING_CREDIT: '0',
      VK_ADS_BASE_URL: `${world.sandbox.url}/nothing`,
    });
    try {
      const owner = await Member.signUp(node.url);
      expect(await owner.balance()).toMatchObject({ available: '0.00' });
      const { accounts } = await owner.on(world).ok('POST', '/v1/connections', realKeys('vk_ads'));
      await owner.ok('POST', '/v1/connections', { platform, sandbox: true });
      const { items, failedAccounts } = await owner.ok('GET', '/v1/campaigns?status=active');
      expect(failedAccounts).toMatchObject(accounts.map(({ id }) => ({ accountId: id })));
      expect(items[0]).toMatchObject({ canPause: true, accountName: 'Hillside Tea US' });
      const [{ approval }] = await pause(owner, {
        accountId: items[0].accountId,
        campaignId: items[0].id,
      });
      await owner.reaches(approval, 'succeeded');
    } finally {
      await node.stop();
    }
  });

  it('is not sent once its member is removed', async () => {
    const { owner, campaign, ids } = await newTenant();
    const approver = await owner.invite('approver');
    await world.control('POST', 'faults', { platform, fault: 'rate_limit', count: 1 });
    const [{ approval }] = await pause(approver, ids);
    await eventually(async () =>
      expect(await owner.ok('GET', `/v1/approvals/${approval.id}`)).toHaveProperty('heldBecause'),
    );
    await owner.ok('DELETE', `/v1/members/${approver.session.memberId}`);
    expect((await owner.reaches(approval, 'cancelled')).result.code).toBe('approver_removed');
    expect(await world.writesTo(campaign.id)).toEqual([]);
  });
});

it('shows every call and decision, and finds them by words in any case', async () => {
  const { owner, campaign } = await newTenant();
  const agent = await owner.newAgent({ name: 'Ночная смена' });
  const approval = await agent.result('adjust_budget', {
    ...campaign.budget('60'),
    reason: 'Ёлочные "игрушки" идут на 100%',
  });
  await agent.call('no_such_tool', { path: 'C:\\ads (old)' });
  await owner.decide('reject', approval, { reason: 'Не сезон' });
  await owner.ok('PUT', '/v1/freeze');
  await owner.ok('DELETE', `/v1/keys/${agent.keyId}`);
  const list = (query = {}) =>
    owner.ok('GET', `/v1/activity?${new URLSearchParams(query).toString()}`);
  const found = async (query) => (await list(query)).items.map(({ status }) => status);

  const key = { id: agent.keyId, name: 'Ночная смена' };
  const { items } = await list();
  expect(items).toMatchObject([
    { kind: 'decision', status: 'frozen', actor: { kind: 'member' }, key: null, approval: null },
    { kind: 'decision', status: 'rejected', key, note: 'Не сезон', tool: 'adjust_budget' },
    { kind: 'call', status: 'refused', code: 'unknown_tool', actor: { kind: 'key', id: key.id } },
    {
      status: 'proposed',
      key,
      reason: approval.reason,
      approval: { id: approval.id, status: 'rejected', change: { after: usd('60.00') } },
    },
    { status: 'completed', tool: 'list_campaigns' },
  ]);
  const write = ['rejected', 'proposed'];
  for (const search of ['ЕЛОЧНЫЕ', ' loose  ADJUST_ ', '"игрушки"', '100%']) {
    expect([search, await found({ search })]).toEqual([search, write]);
  }
  expect(await found({ search: 'ночная' })).toEqual(['rejected', 'refused', 'proposed']);
  expect(await found({ search: 'c:\\ads (old' })).toEqual(['refused']);
  expect(await found({ search: 'сезон' })).toEqual(['rejected']);
  expect(await found({ search: '.* [' })).toEqual([]);
  expect(await found({ kind: 'call', keyId: key.id })).toEqual(['refused', 'proposed']);
  expect(await found({ tool: 'adjust_budget', status: 'rejected' })).toEqual(['rejected']);
  expect(await found({ from: items[3].at, to: items[1].at })).toEqual(['refused', 'proposed']);
  const { nextCursor: cursor } = await list({ limit: 3 });
  expect(await list({ cursor })).toEqual({ items: items.slice(3), nextCursor: null });
});

it('finds what is rare or recent without reading a long history', async () => {
  const { owner, agent, tenantId, ids, raise } = await newTenant();
  const first = await raise('61');
  await owner.decide('approve', first);
  await owner.reaches(first, 'succeeded');
  await owner.ok('PATCH', `/v1/accounts/${ids.accountId}`, { client: 'Quiet' });
  const [client] = (await owner.ok('GET', '/v1/clients')).items;
  await agent.result('list_changes');
  // They are newer, in another account, and ended before the milestone that follows.
  await world.sql.query(
    `INSERT INTO approvals (tenant_id, id, revision, key_id, lane, lanes, status, ended_revision, ended_at_ms, approval)
     SELECT $1, n, n, 'key', 'busy', '{busy}', 'succeeded', n, 1, '{}' FROM generate_series(1000, 21000) AS n`,
    [tenantId],
  );
  await world.sql.query(
    `INSERT INTO tool_calls (tenant_id, revision, id, key_id, tool, started_at_ms, status, approval_id)
     SELECT $1, n, n, 'key', 'busy', 1, 'proposed', n FROM generate_series(1000, 21000) AS n`,
    [tenantId],
  );
  await world.sql.query(
    `INSERT INTO gate_steps SELECT $1, n, n, 1, 'approved', '{}', '{}', 'approved'
     FROM generate_series(1000, 21000) AS n`,
    [tenantId],
  );
  await world.sql.query("INSERT INTO milestones VALUES ($1, 10, '', 21000, '', 1, '')", [
    `tenant-${tenantId}`,
  ]);
  await world.sql.query('VACUUM ANALYZE approvals, tool_calls, gate_steps');

  const query = jest.spyOn(world.nodes[0].app.get(Database), 'query');
  await owner.ok('GET', `/v1/accounts/${ids.accountId}/campaigns/${ids.campaignId}/changes`);
  await agent.result('list_changes', { accountIds: [ids.accountId] });
  await owner.ok('GET', '/v1/approvals?since=2020-01-01T00:00:00Z');
  const byPrefix = await owner.ok('GET', `/v1/approvals?idPrefix=${first.id.slice(0, 9)}`);
  expect(byPrefix.items).toMatchObject([{ id: first.id }]);
  for (const filter of [`keyId=${first.key.id}`, `clientId=${client.id}`, 'tool=adjust_budget']) {
    const { items } = await owner.ok('GET', `/v1/activity?${filter}`);
    expect(items.slice(0, 3)).toContainEqual(expect.objectContaining({ status: 'approved' }));
    expect(items).toContainEqual(expect.objectContaining({ status: 'proposed' }));
  }
  const lists = query.mock.calls.filter(([text]) => /FROM approvals.*ORDER BY/s.test(text));
  query.mockRestore();
  expect(lists).toHaveLength(7);
  for (const [text, values] of lists) {
    const [row] = await world.sql.query(`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${text}`, values);
    const [{ Plan }] = row['QUERY PLAN'];
    // Each table has about 300.
    expect(Plan['Shared Hit Blocks'] + Plan['Shared Read Blocks']).toBeLessThan(100);
  }
});
