import { beforeAll, expect, it } from '@jest/globals';
import { DAY_MS, toTimestamp } from '#libs/kernel';
import { spanOf } from '../../../libs/ads/src/tools/time-span.rules.js';
import { useWorld } from '../../support/world.js';

const world = useWorld();
let owner, agent, us, japan, approvals;

const idsOf = ({ items }) => items.map(({ approvalId }) => approvalId);
const list = async (args = {}, caller = agent) => idsOf(await caller.result('list_changes', args));

// Three changes land, in this order: in the US by a person, in Japan, and in the US by an allowance.
beforeAll(async () => {
  // At 20:00 UTC it is the next day in Tokyo, and not yet in New York.
  world.clock.advance(DAY_MS + 20 * 3_600_000 - (world.clock.nowMs() % DAY_MS));
  ({ owner, agent } = await world.newTenant());
  [us, japan] = (await agent.result('list_accounts')).items;
  const propose = async (by, { id: accountId }, amount: string) => {
    const [{ id, budget }] = (await by.result('list_campaigns', { accountId })).items;
    const args = { accountId, campaignId: id, ...budget, amount, reason: `Worth ${amount}` };
    return by.result('adjust_budget', args);
  };
  const other = await owner.newAgent({ name: 'other' });
  approvals = [await propose(other, us, '80'), await propose(agent, japan, '5000')];
  for (const approval of approvals) {
    await owner.decide('approve', approval);
    await owner.reaches(approval, 'succeeded');
  }
  await owner.decide('reject', await propose(agent, japan, '9000'), { reason: 'Too much' });
  await owner.ok('PUT', '/v1/policy', {
    allowances: [{ currency: 'USD', threshold: '10', dailyCap: '10' }],
  });
  approvals.push(await propose(agent, us, '85'));
  await propose(agent, us, '900');
});

const nth = (...places: number[]) => places.map((place) => approvals[place].id);

it('lists what landed, newest first and by any key, free of charge', async () => {
  const reader = await owner.newAgent({ access: 'read' });
  const before = await owner.balance();
  const page = await reader.result('list_changes');
  expect(idsOf(page)).toEqual(nth(2, 1, 0));
  expect(page.items[0].decidedBy).toMatchObject({ by: 'allowance', memberId: null });
  expect(page.items[2]).toMatchObject({
    accountId: us.id,
    tool: 'adjust_budget',
    before: { amount: '50.00', currency: 'USD', period: 'daily' },
    after: { amount: '80.00' },
    reason: 'Worth 80',
    proposedBy: { keyName: 'other' },
    decidedBy: { by: 'member', memberId: owner.session.memberId },
  });
  expect(await owner.balance()).toEqual(before);
});

it("keeps to the key's scope and to its tenant", async () => {
  const scoped = await owner.newAgent({ accountIds: [japan.id] });
  expect(await list({}, scoped)).toEqual(nth(1));
  expect(await list({ accountIds: [us.id] })).toEqual(nth(2, 0));
  expect((await scoped.call('list_changes', { accountIds: [us.id] })).status).toBe(403);
  const stranger = (await world.newTenant()).agent;
  expect(await list({}, stranger)).toEqual([]);
  expect((await stranger.call('list_changes', { accountIds: [us.id] })).status).toBe(404);
});

it("takes days as each account's own", async () => {
  const [today, tomorrow] = [0, DAY_MS].map((ms) =>
    toTimestamp(world.clock.nowMs() + ms).slice(0, 10),
  );
  expect(await list({ from: today, to: today })).toEqual(nth(2, 0));
  expect(await list({ from: tomorrow })).toEqual(nth(1));
});

it('takes times, with both ends included', async () => {
  const { at } = (await agent.result('list_changes')).items[1];
  expect(await list({ from: at, to: at })).toEqual(nth(1));
});

it('knows a day of 23 hours', () => {
  expect(spanOf({ from: '2027-03-14', to: '2027-03-14' }, 'America/New_York')).toEqual({
    fromMs: Date.parse('2027-03-14T05:00:00Z'),
    toMs: Date.parse('2027-03-15T04:00:00Z'),
  });
});

it('pages across time zones', async () => {
  const first = await agent.result('list_changes', { limit: 2 });
  const rest = await agent.result('list_changes', { limit: 2, cursor: first.nextCursor });
  expect([idsOf(first), idsOf(rest), rest.nextCursor]).toEqual([nth(2, 1), nth(0), null]);
});

it.each([
  { from: 'yesterday' },
  { from: '2027-02-30' },
  { from: '0027-01-01' },
  { from: '2027-01-02T10:00:00' },
  { from: '2027-01-03', to: '2027-01-02' },
])('refuses %j', async (args) => {
  expect(await agent.call('list_changes', args)).toMatchObject({
    status: 400,
    body: { detail: expect.stringMatching(/^from: /) },
  });
});
