import { expect, test } from '@jest/globals';
import { MINUTE_MS, Refusal } from '#libs/kernel';
import { allowance, Dials, newDial, pausePoint } from '../support/dials.js';
import { firstCampaign, useWorld, World } from '../support/world.js';

const dials = new Dials();
const world = useWorld({ nodes: 2, tools: dials.tools });

async function pendingBudget(amount: string) {
  const tenant = await world.newTenant();
  const campaign = await firstCampaign(tenant.agent);
  const approval = await tenant.agent.result('adjust_budget', campaign.budget(amount));
  const liveBudget = async () => (await firstCampaign(tenant.agent)).amount;
  return { ...tenant, campaign, approval, liveBudget };
}

test('a later call with other arguments is another approval, and only the approved one runs', async () => {
  const { owner, agent, campaign, approval, liveBudget } = await pendingBudget('60');
  const other = await agent.result('adjust_budget', campaign.budget('6000'));
  expect(other.id).not.toBe(approval.id);
  const smuggled = await owner.decide('approve', approval, { args: other.args });
  expect(smuggled.status).toBe(400);
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'succeeded');
  expect(await liveBudget()).toBe(60);
  await owner.reaches(other, 'pending');
});

test('a change made on the platform since the preview makes it stale, free of charge', async () => {
  const { owner, campaign, approval, liveBudget } = await pendingBudget('60');
  const edit = { platform: 'google_ads', campaignId: campaign.id, budgetAmount: '12.00' };
  await world.control('POST', 'edits', edit);
  await owner.decide('approve', approval);
  const { result } = await owner.reaches(approval, 'stale');
  expect(result.details.livePreview.changes[0].before.amount).toBe('12.00');
  expect(await owner.balance()).toEqual({ available: '9.995', reserved: '0.00' });
  expect(await world.writesTo(campaign.id)).toEqual([]);
  expect(await liveBudget()).toBe(12);
});

test('a pause is stale once the budget that its exposure rested on has changed', async () => {
  const { owner, agent } = await world.newTenant();
  const campaign = await firstCampaign(agent);
  const approval = await agent.result('manage_campaign', { ...campaign.target, action: 'pause' });
  const edit = { platform: 'google_ads', campaignId: campaign.id, budgetAmount: '900.00' };
  await world.control('POST', 'edits', edit);
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'stale');
  expect(await world.writesTo(campaign.id)).toEqual([]);
});

test('of two approvals of one value, approved on two nodes at once, the second goes stale', async () => {
  const { owner, agent, campaign, approval } = await pendingBudget('60');
  const rival = await agent.result('adjust_budget', campaign.budget('70'));
  await Promise.all([
    owner.decide('approve', approval),
    owner.on(world.nodes[1]!).decide('approve', rival),
  ]);
  const ends = await Promise.all(
    [approval, rival].map(({ id }) =>
      agent.result('get_approval', { approvalId: id, waitSeconds: 20 }),
    ),
  );
  expect(ends.map(({ status }) => status).toSorted((a, b) => a.localeCompare(b))).toEqual([
    'stale',
    'succeeded',
  ]);
  expect(await world.writesTo(campaign.id)).toHaveLength(1);
});

test('an edit is previewed again and needs a fresh approval, and then its values run', async () => {
  const { owner, approval, liveBudget } = await pendingBudget('500');
  const { body: edited } = await owner.decide('edit', approval, {
    args: { amount: '55', reason: 'Go slowly' },
  });
  expect(edited).toMatchObject({
    status: 'pending',
    version: 2,
    reason: approval.reason,
    args: { amount: '55' },
    originalArgs: { amount: '500' },
    edits: [{ memberId: owner.session.memberId, note: 'Go slowly' }],
    preview: { after: { amount: '55.00' }, exposure: { amount: '5.00' } },
  });
  for (const [verb, extra] of [
    ['approve'],
    ['reject', { reason: 'No' }],
    ['edit', { args: {} }],
  ] as const) {
    expect(await owner.decide(verb, approval, extra)).toMatchObject({
      status: 409,
      body: { code: 'version_outdated' },
    });
  }
  await owner.decide('approve', edited);
  expect((await owner.reaches(approval, 'succeeded')).decision.version).toBe(2);
  expect(await liveBudget()).toBe(55);
  expect((await owner.decide('edit', edited, { args: { amount: '56' } })).status).toBe(409);
});

test('an edit that names another tool or target, or breaks the schema, is refused', async () => {
  const { owner, agent, approval } = await pendingBudget('60');
  const { items } = await agent.result('list_campaigns');
  const edits: [object, string][] = [
    [{ tool: 'manage_campaign', args: {} }, 'tool'],
    [{ args: { tool: 'manage_campaign' } }, 'tool'],
    [{ args: { campaignId: items[1].id } }, 'args'],
    [{ args: { amount: '-5' } }, 'amount'],
    [{ args: { amount: null } }, 'amount'],
    [{ args: { currency: 'EUR' } }, 'USD'],
    [{ args: { amount: '60.00' } }, 'changes nothing'],
  ];
  for (const [edit, named] of edits) {
    const { status, body } = await owner.decide('edit', approval, edit);
    expect([400, 422]).toContain(status);
    expect(body.detail).toContain(named);
  }
  expect(await owner.ok('GET', `/v1/approvals/${approval.id}`)).toEqual(approval);
});

test('the gate itself refuses an edit to another target, whatever the tool declares', async () => {
  const { owner, agent } = await world.newTenant();
  const approval = await agent.result('set_dial', newDial().to(110));
  const { body } = await owner.decide('edit', approval, { args: { dial: 'another' } });
  expect(body.code).toBe('edit_changes_target');
});

test('an approval that lands while an edit is being previewed wins, with what it saw', async () => {
  const { owner, agent } = await world.newTenant();
  const { dial, to } = newDial();
  const approval = await agent.result('set_dial', to(110));
  const previewing = pausePoint();
  dials.onPreview.push(previewing.wait);
  const edit = owner.decide('edit', approval, { args: { amount: '900' } });
  await previewing.reached;
  await owner.on(world.nodes[1]!).decide('approve', approval);
  previewing.release();
  expect((await edit).status).toBe(409);
  await owner.reaches(approval, 'succeeded');
  expect(dials.sentTo(dial)).toEqual(['110']);
});

test('after an edit, the original proposed again tells of the edit and never runs unasked', async () => {
  const { owner, agent } = await world.newTenant();
  const { dial, to } = newDial();
  const approval = await agent.result('set_dial', to(115));
  const { body: edited } = await owner.decide('edit', approval, { args: { amount: '105' } });
  await owner.decide('approve', edited);
  await owner.reaches(approval, 'succeeded');
  await owner.ok('PUT', '/v1/policy', allowance());

  const soon = await agent.result('set_dial', to(115));
  expect(soon).toMatchObject({ id: approval.id, args: { amount: '105' } });
  expect(soon.message).toContain('A person edited it');
  world.clock.advance(11 * MINUTE_MS);
  const later = await agent.result('set_dial', to(115));
  expect(later).toMatchObject({
    status: 'pending',
    asksBecause: expect.stringContaining('edited'),
  });
  expect(dials.sentTo(dial)).toEqual(['105']);
});

test('a platform that cannot be read is asked again, and nothing is sent blind', async () => {
  const { owner, agent } = await world.newTenant();
  const { dial, to } = newDial();
  const approval = await agent.result('set_dial', to(110));
  dials.onPreview.push(async () => {
    dials.values.set(dial, '50');
    return new Refusal(503, 'platform_unavailable', 'Down.');
  });
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'stale');
  expect(dials.sentTo(dial)).toEqual([]);
});

test('an approval whose tool has left the whitelist does not run', async () => {
  const own = await new World({ tools: dials.tools }).start();
  const { owner, agent } = await own.newTenant();
  const { dial, to } = newDial();
  const approval = await agent.result('set_dial', to(110));
  await own.nodes[0]!.stop();
  own.nodes = [await own.startNode({}, [])];
  await owner.on(own).decide('approve', approval);
  const { result } = await owner.on(own).reaches(approval, 'stale');
  await own.stop();
  expect(result.code).toBe('not_whitelisted');
  expect(dials.sentTo(dial)).toEqual([]);
});
