import { expect, test } from '@jest/globals';
import { DAY_MS, HOUR_MS } from '#libs/kernel';
import { allowance, Dials, newDial, pausePoint } from '../support/dials.js';
import { firstCampaign, useWorld } from '../support/world.js';

const dials = new Dials();
const world = useWorld({ nodes: 2, tools: dials.tools });

async function tenantWith(policy: object) {
  const tenant = await world.newTenant();
  await tenant.owner.ok('PUT', '/v1/policy', policy);
  const statusOf = async (args: object) => (await tenant.agent.result('set_dial', args)).status;
  return { ...tenant, statusOf };
}

test('a new tenant has no allowance, so even the smallest write waits', async () => {
  const { owner, agent } = await world.newTenant();
  const campaign = await firstCampaign(agent);
  expect(await owner.ok('GET', '/v1/policy')).toEqual({
    approvalTtlSeconds: 86_400,
    allowances: [],
  });
  const { id } = await agent.result('adjust_budget', campaign.budget(campaign.amount + 0.01));
  const waited = await agent.result('get_approval', { approvalId: id, waitSeconds: 1 });
  expect(waited.status).toBe('pending');
  expect(await world.writesTo(campaign.id)).toEqual([]);
});

test('neither an API key nor a viewer can decide, edit or change policy', async () => {
  const { owner, agent } = await world.newTenant();
  const { dial, to } = newDial();
  const { id } = await agent.result('set_dial', to(110));
  const attempts = [
    ['POST', `/v1/approvals/${id}/approve`, { version: 1 }],
    ['POST', `/v1/approvals/${id}/edit`, { version: 1, args: { amount: '900' } }],
    ['POST', `/v1/approvals/${id}/settle`, { outcome: 'succeeded' }],
    ['PUT', '/v1/policy', allowance()],
    ['DELETE', '/v1/freeze', undefined],
  ] as const;
  const viewer = await owner.invite('viewer');
  for (const [method, path, body] of attempts) {
    expect((await agent.send(method, path, body)).status).toBe(401);
    expect((await viewer.send(method, path, body)).status).toBe(403);
  }
  expect(await owner.ok('GET', `/v1/approvals/${id}`)).toMatchObject({
    status: 'pending',
    version: 1,
  });
  expect(dials.sentTo(dial)).toEqual([]);
});

test('a write that an allowance covers returns after it has run', async () => {
  const { agent } = await tenantWith(allowance());
  const campaign = await firstCampaign(agent);
  expect(await agent.result('adjust_budget', campaign.budget(campaign.amount + 1))).toMatchObject({
    status: 'succeeded',
    decision: { by: 'allowance', memberId: null },
  });
  expect(await world.writesTo(campaign.id)).toHaveLength(1);
});

test('a limit in one currency is never compared with an account in another', async () => {
  const { agent } = await tenantWith(allowance({ currency: 'JPY', threshold: '99999' }));
  const campaign = await firstCampaign(agent);
  expect(await agent.result('adjust_budget', campaign.budget(campaign.amount + 1))).toMatchObject({
    status: 'pending',
    asksBecause: 'There is no allowance for USD.',
  });
});

test('resuming a campaign asks under any allowance', async () => {
  const { agent } = await tenantWith(allowance({ threshold: '99999', dailyCap: '99999' }));
  const { target } = await firstCampaign(agent);
  const manage = (action: string) => agent.result('manage_campaign', { ...target, action });
  expect((await manage('pause')).status).toBe('succeeded');
  expect((await manage('resume')).status).toBe('pending');
});

test('the threshold is inclusive, to the micro', async () => {
  const { statusOf } = await tenantWith(allowance({ threshold: '10' }));
  expect(await statusOf(newDial().to(110))).toBe('succeeded');
  expect(await statusOf(newDial().to(110.000001))).toBe('pending');
  expect(await statusOf(newDial().to(89.999999))).toBe('pending');
});

test('the daily cap holds across keys and nodes, and rolls over after 24 hours', async () => {
  const { owner, agent, statusOf } = await tenantWith(allowance({ dailyCap: '35' }));
  const agents = [agent, (await owner.newAgent()).on(world.nodes[1]!)];
  const results = await Promise.all(
    Array.from({ length: 10 }, (_, n) => agents[n % 2]!.result('set_dial', newDial().to(110))),
  );
  expect(results.filter(({ status }) => status === 'succeeded')).toHaveLength(3);
  expect(results.filter(({ status }) => status === 'pending')).toHaveLength(7);
  world.clock.advance(23 * HOUR_MS);
  expect(await statusOf(newDial().to(110))).toBe('pending');
  world.clock.advance(HOUR_MS);
  expect(await statusOf(newDial().to(110))).toBe('succeeded');
});

test('exposure is returned if the write was not applied, and kept while that is unknown', async () => {
  const { statusOf } = await tenantWith(allowance({ dailyCap: '10' }));
  dials.onExecute.push(async () => ({ outcome: 'failed', message: 'No.' }));
  expect(await statusOf(newDial().to(110))).toBe('failed');
  dials.onExecute.push(async () => ({ outcome: 'unknown', message: 'No reply.' }));
  expect(await statusOf(newDial().to(110))).toBe('unknown');
  expect(await statusOf(newDial().to(110))).toBe('pending');
});

test('small steps cannot add up to a large one, until the baseline resets', async () => {
  const { owner, agent, statusOf } = await tenantWith(allowance());
  const { dial, to } = newDial();
  expect([await statusOf(to(110)), await statusOf(to(120))]).toEqual(['succeeded', 'succeeded']);
  const tooFar = await agent.result('set_dial', to(121));
  expect(tooFar.asksBecause).toContain('20% from its baseline');

  await owner.decide('approve', tooFar);
  await owner.reaches(tooFar, 'succeeded');
  expect([await statusOf(to(145)), await statusOf(to(146))]).toEqual(['succeeded', 'pending']);

  dials.values.set(dial, '200');
  expect([await statusOf(to(240)), await statusOf(to(241))]).toEqual(['succeeded', 'pending']);

  world.clock.advance(30 * DAY_MS);
  expect(await statusOf(to(280))).toBe('succeeded');
});

test('a preview that raced other writes cannot pose as an outside change', async () => {
  const { agent, statusOf } = await tenantWith(allowance());
  const { dial, to } = newDial();
  await statusOf(to(119));
  // It reads 119, and is granted while the value is 120, which makes 119 look like a new baseline.
  const [first, recheck] = [pausePoint(), pausePoint()];
  dials.onPreview.push(first.wait);
  const leap = agent.result('set_dial', to(142, { lane: 'another' }));
  await first.reached;
  await statusOf(to(120));
  dials.values.set(dial, '119');
  dials.onPreview.push(recheck.wait);
  first.release();
  await recheck.reached;
  dials.values.set(dial, '120');
  expect(await statusOf(to(119, { lane: 'third' }))).toBe('succeeded');
  recheck.release();
  expect(await leap).toMatchObject({
    status: 'cancelled',
    result: { code: 'allowance_withdrawn' },
  });
  expect(dials.valueOf(dial)).toBe('119');
});

test('a zero baseline asks', async () => {
  const { statusOf } = await tenantWith(allowance({ maxStepPercent: 10_000 }));
  const { dial, to } = newDial();
  dials.values.set(dial, '0');
  expect(await statusOf(to(1))).toBe('pending');
});

test('after a rejection the agent hears why, and that target asks for seven days', async () => {
  const { owner, agent, statusOf } = await tenantWith(allowance());
  const { to } = newDial();
  const approval = await agent.result('set_dial', to(500));
  await owner.decide('reject', approval, { reason: 'Not this quarter' });
  const outcome = await agent.call('get_approval', { approvalId: approval.id });
  expect(outcome).toMatchObject({
    status: 200,
    body: { status: 'rejected', decision: { reason: 'Not this quarter' } },
  });

  world.clock.advance(6 * DAY_MS);
  expect((await agent.result('set_dial', to(101))).message).toContain('A person rejected a write');
  expect(await statusOf(newDial().to(101))).toBe('succeeded');
  world.clock.advance(DAY_MS);
  expect(await statusOf(to(102))).toBe('succeeded');
});

test('an allowance that is withdrawn before the write is sent stops it', async () => {
  const { owner, agent } = await tenantWith(allowance());
  const { dial, to } = newDial();
  const recheck = pausePoint();
  dials.onPreview.push(async () => undefined, recheck.wait);
  const call = agent.result('set_dial', to(110));
  await recheck.reached;
  await owner.on(world.nodes[1]!).ok('PUT', '/v1/policy', { allowances: [] });
  recheck.release();
  expect(await call).toMatchObject({
    status: 'cancelled',
    result: { code: 'allowance_withdrawn' },
  });
  expect(dials.sentTo(dial)).toEqual([]);
});

test('an approval that nobody decides expires, and cannot be approved afterwards', async () => {
  const { owner, agent } = await tenantWith({ approvalTtlSeconds: 3_600 });
  const [seenLate, leftAlone] = [newDial(), newDial()];
  const late = await agent.result('set_dial', seenLate.to(110));
  const alone = await agent.result('set_dial', leftAlone.to(110));
  world.clock.advance(HOUR_MS);
  expect(await owner.decide('approve', late)).toMatchObject({
    status: 409,
    body: { code: 'approval_ended', detail: expect.stringContaining('expired') },
  });
  await owner.reaches(alone, 'expired');
  expect(dials.sentTo(seenLate.dial)).toEqual([]);
  expect(await owner.balance()).toEqual({ available: '10.00', reserved: '0.00' });
});
