import { beforeAll, expect, test } from '@jest/globals';
import { Http, Member } from '../support/clients.js';
import { firstCampaign, useWorld } from '../support/world.js';

const world = useWorld();

async function stage() {
  const [ours, theirs] = [await world.newTenant(), await world.newTenant()];
  const campaign = await firstCampaign(theirs.agent);
  const propose = (amount: string) =>
    theirs.agent.result('adjust_budget', { ...campaign.budget(amount), idempotencyKey: amount });
  const [open, ended] = [await propose('60'), await propose('70')];
  await theirs.owner.decide('reject', ended, { reason: 'No' });
  const invitation = await theirs.owner.ok('POST', '/v1/invitations', { role: 'viewer' });
  const member = await theirs.owner.invite('viewer');
  return { ours, theirs, campaign, open, ended, invitation, member };
}

let staged: Awaited<ReturnType<typeof stage>>;
beforeAll(async () => {
  staged = await stage();
});

test("another tenant's id is 404 on every route that takes one, and changes nothing", async () => {
  const { ours, theirs, open, ended, invitation, member, campaign } = staged;
  const logBefore = await world.events(theirs.tenantId);
  const memberPath = `/v1/members/${member.session.memberId}`;
  const [connection] = (await theirs.owner.ok('GET', '/v1/connections')).items;
  const requests: [string, string, object?][] = [
    ...[open, ended].flatMap(({ id }): [string, string, object?][] => [
      ['GET', `/v1/approvals/${id}`],
      ['POST', `/v1/approvals/${id}/approve`, { version: 1 }],
      ['POST', `/v1/approvals/${id}/reject`, { version: 1, reason: 'No' }],
      ['POST', `/v1/approvals/${id}/edit`, { version: 1, args: { amount: '1' } }],
      ['POST', `/v1/approvals/${id}/undo`],
      ['POST', `/v1/approvals/${id}/keep`],
      ['POST', `/v1/approvals/${id}/settle`, { outcome: 'failed' }],
    ]),
    ['DELETE', `/v1/keys/${theirs.agent.keyId}`],
    ['DELETE', `/v1/invitations/${invitation.id}`],
    ['DELETE', `/v1/connections/${connection.id}`],
    ['GET', `/v1/connections/${connection.id}/check`],
    ['PATCH', `/v1/accounts/${campaign.target.accountId}`, { goalIds: ['1'] }],
    ['GET', `/v1/accounts/${campaign.target.accountId}/check`],
    ['DELETE', memberPath],
    ['PATCH', memberPath, { role: 'admin' }],
    ['POST', `${memberPath}/transfer-ownership`],
    ['POST', '/v1/keys', { name: 'k', accountIds: [campaign.target.accountId] }],
  ];
  for (const [method, path, body] of requests) {
    const { status } = await ours.owner.send(method, path, body);
    expect({ method, path, status }).toEqual({ method, path, status: 404 });
  }
  expect(await world.events(theirs.tenantId)).toEqual(logBefore);
  expect((await theirs.agent.call('get_balance')).status).toBe(200);
  expect((await member.send('GET', '/v1/balance')).status).toBe(200);
});

test("another tenant's account or approval is 404 to every tool", async () => {
  const { ours, campaign, open, ended } = staged;
  const { accountId, campaignId } = campaign.target;
  const calls: [string, object][] = [
    ['list_campaigns', { accountId }],
    ['get_campaign', { accountId, campaignId }],
    ['adjust_budget', campaign.budget('80')],
    ['manage_campaign', { ...campaign.target, action: 'pause' }],
    ['get_approval', { approvalId: open.id, waitSeconds: 25 }],
    ['get_approval', { approvalId: ended.id }],
    ['cancel_approval', { approvalId: open.id }],
  ];
  for (const [tool, args] of calls) {
    expect({ tool, status: (await ours.agent.call(tool, args)).status }).toEqual({
      tool,
      status: 404,
    });
  }
});

test("no list holds a trace of another tenant's data", async () => {
  const { theirs, campaign, open, invitation } = staged;
  const { owner, agent } = await world.newTenant();
  const paths = ['approvals', 'calls', 'ledger', 'keys', 'members', 'invitations', 'connections'];
  const lists = async (tenant: { owner: typeof owner; agent: typeof agent }) =>
    JSON.stringify([
      await Promise.all(paths.map((path) => tenant.owner.ok('GET', `/v1/${path}`))),
      await tenant.agent.result('list_approvals'),
      await tenant.agent.result('list_campaigns'),
    ]);
  const [seenByUs, seenByThem] = [await lists({ owner, agent }), await lists(theirs)];
  const { email } = theirs.owner;
  for (const trace of [
    open.id,
    open.callId,
    campaign.id,
    theirs.agent.keyId,
    email,
    invitation.id,
  ]) {
    expect(seenByThem).toContain(trace);
    expect(seenByUs).not.toContain(trace);
  }
});

test("one tenant's freeze, spending and idempotency keys leave another alone", async () => {
  const { theirs } = staged;
  const { owner, agent } = await world.newTenant();
  await theirs.owner.ok('PUT', '/v1/freeze');
  const balanceBefore = await theirs.owner.balance();
  const campaign = await firstCampaign(agent);
  const approval = await agent.result('adjust_budget', {
    ...campaign.budget('99'),
    idempotencyKey: '60',
  });
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'succeeded');
  expect(await theirs.owner.balance()).toEqual(balanceBefore);
  expect((await firstCampaign(theirs.agent)).amount).toBe(staged.campaign.amount);
});

test("one tenant's login under an address neither keeps its owner out nor hides guesses", async () => {
  const email = 'stranger@example.com';
  const { token } = await staged.ours.owner.ok('POST', '/v1/invitations', { role: 'viewer' });
  const squatter = { email, password: 'a guess at their password' };
  await new Http(world.url).ok('POST', '/v1/auth/join', { token, ...squatter });
  await Member.signUp(world.url, { email });

  await new Http(world.url).ok('POST', '/v1/auth/login', squatter);
  const counted = "SELECT points FROM rate_limits WHERE key LIKE 'login-email:%' AND points > 0";
  expect(await world.sql.query(counted)).toEqual([{ points: 1 }]);
});
