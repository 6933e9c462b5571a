import { expect, it } from '@jest/globals';
import { firstCampaign, useWorld } from '../support/world.js';

const world = useWorld();

async function newTenant() {
  const tenant = await world.newTenant();
  const campaign = await firstCampaign(tenant.agent);
  const { reason: _reason, ...ids } = campaign.target;
  const read = () => tenant.agent.result('get_campaign', ids);
  return { ...tenant, campaign, ids, read };
}

it('changes a budget, bids and a status, each once and only when approved', async () => {
  const { owner, agent, campaign, read } = await newTenant();
  const { groupId, id: keywordId } = (await read()).keywords[1];
  const bids = [{ groupId, keywordId, amount: 1.25 }];

  for (const [tool, args] of [
    ['adjust_budget', campaign.budget('33.30')],
    ['adjust_bid', { ...campaign.target, bids, currency: 'usd' }],
    ['manage_campaign', { ...campaign.target, action: 'pause' }],
  ] as const) {
    const before = await read();
    const approval = await agent.result(tool, args);
    expect(approval.status).toBe('pending');
    expect(await read()).toEqual(before);
    await owner.decide('approve', approval);
    await owner.reaches(approval, 'succeeded');
  }

  expect(await read()).toMatchObject({
    status: 'paused',
    budget: { amount: '33.30' },
    keywords: { 1: { bid: { amount: '1.25', source: 'keyword' } } },
  });
  expect(await world.writesTo(campaign.id)).toMatchObject([
    { operation: 'set_budget' },
    { operation: 'pause' },
  ]);
  expect(await world.writesTo(keywordId)).toHaveLength(1);
});

it.each(['drop_reply_after_write', 'hang_after_write', 'rate_limit', 'expire_token'])(
  'ends succeeded with one write after %s',
  async (fault) => {
    const { owner, agent, campaign } = await newTenant();
    await world.control('POST', 'faults', { platform: 'google_ads', fault, count: 1 });
    const approval = await agent.result('adjust_budget', campaign.budget('100'));
    await owner.decide('approve', approval);
    await owner.reaches(approval, 'succeeded');
    expect(await world.writesTo(campaign.id)).toHaveLength(1);
  },
);

it('makes a bid change stale when the budget behind its exposure moves', async () => {
  const { owner, agent, campaign, read } = await newTenant();
  const [{ id: groupId }] = (await read()).groups;
  const approval = await agent.result('adjust_bid', {
    ...campaign.target,
    currency: 'USD',
    bids: [{ groupId, amount: '1.10' }],
  });
  await world.control('POST', 'edits', {
    platform: 'google_ads',
    campaignId: campaign.id,
    budgetAmount: '5000',
  });
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'stale');
  expect(await world.writesTo(groupId)).toEqual([]);
});

it('lets an allowance cover a small change of a bid, but not a first bid, a resume or another currency', async () => {
  const { owner, agent, campaign, read } = await newTenant();
  const allowances = [
    { currency: 'USD', threshold: '1000', dailyCap: '10000', maxStepPercent: 20 },
  ];
  await owner.ok('PUT', '/v1/policy', { approvalTtlSeconds: 3_600, allowances });
  const [own, inherited] = (await read()).keywords;
  const bid = ({ groupId, id }, amount: string) =>
    agent.result('adjust_bid', {
      ...campaign.target,
      currency: 'USD',
      bids: [{ groupId, keywordId: id, amount }],
    });
  const targetOf = async (search: string) => {
    const [{ id, accountId }] = (await agent.result('list_campaigns', { search })).items;
    return { ...campaign.target, accountId, campaignId: id };
  };
  const yen = { ...(await targetOf('煎茶')), amount: '4001', currency: 'JPY', period: 'daily' };
  const resume = { ...(await targetOf('Iced')), action: 'resume' };

  expect(await bid(own, '1.60')).toMatchObject({ status: 'succeeded' });
  expect(await bid(inherited, '1.01')).toMatchObject({ status: 'pending' });
  expect(await agent.result('manage_campaign', resume)).toMatchObject({ status: 'pending' });
  expect(await agent.result('adjust_budget', yen)).toMatchObject({ status: 'pending' });
});

it('charges nothing for a write that is refused at preview', async () => {
  const { owner, agent, campaign } = await newTenant();
  const before = await owner.balance();
  expect(
    await agent.call('adjust_budget', { ...campaign.budget('60'), currency: 'EUR' }),
  ).toMatchObject({
    status: 422,
    body: { code: 'wrong_currency' },
  });
  expect(await owner.balance()).toEqual(before);
});

it("hides one tenant's accounts and changes from another", async () => {
  const [one, other] = [await newTenant(), await newTenant()];
  const approval = await one.agent.result('adjust_budget', one.campaign.budget('99'));
  await one.owner.decide('approve', approval);
  await one.owner.reaches(approval, 'succeeded');

  expect((await other.read()).budget.amount).toBe('50.00');
  for (const ids of [one.ids, { ...other.ids, campaignId: one.campaign.id }]) {
    expect((await other.agent.call('get_campaign', ids)).status).toBe(404);
    expect(
      (await other.agent.call('adjust_budget', { ...other.campaign.budget('1'), ...ids })).status,
    ).toBe(404);
  }
});

it('holds a key to the accounts it was made for', async () => {
  const { owner, agent, campaign } = await newTenant();
  const [, japan] = (await agent.result('list_accounts')).items;
  const scoped = await owner.newAgent({ accountIds: [japan.id] });
  expect((await scoped.result('list_accounts')).items).toEqual([japan]);
  expect(await scoped.call('adjust_budget', campaign.budget('60'))).toMatchObject({
    status: 403,
    body: { code: 'out_of_scope' },
  });
});
