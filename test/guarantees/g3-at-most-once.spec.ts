import { expect, test } from '@jest/globals';
import { HOUR_MS, MINUTE_MS, SECOND_MS } from '#libs/kernel';
import { Dials, newDial, pausePoint } from '../support/dials.js';
import { eventually } from '../support/eventually.js';
import { firstCampaign, useWorld } from '../support/world.js';

const dials = new Dials();
const world = useWorld({ nodes: 2, tools: dials.tools });
const node = (n: number) => world.nodes[n % 2]!;

async function pendingDial() {
  const tenant = await world.newTenant();
  const { dial, to } = newDial();
  const approval = await tenant.agent.result('set_dial', to(110));
  const count = async (type: string) =>
    (await world.events(tenant.tenantId)).filter((event) => event.type === type).length;
  return { ...tenant, dial, to, approval, count };
}

async function unknownDial() {
  const staged = await pendingDial();
  dials.onExecute.push(() => Promise.reject(new Error('socket hang up')));
  await staged.owner.decide('approve', staged.approval);
  await staged.owner.reaches(staged.approval, 'unknown');
  return staged;
}

test('ten approvals at once, on two nodes, send one write', async () => {
  const { owner, agent } = await world.newTenant();
  const campaign = await firstCampaign(agent);
  const approval = await agent.result('adjust_budget', campaign.budget('60'));
  const replies = await Promise.all(
    Array.from({ length: 10 }, (_, n) => owner.on(node(n)).decide('approve', approval)),
  );
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(1);
  expect(replies.filter(({ status }) => status === 409)).toHaveLength(9);
  await owner.reaches(approval, 'succeeded');
  expect(await world.writesTo(campaign.id)).toHaveLength(1);
});

test('when approve and reject arrive together, one wins and the other gets 409', async () => {
  const { owner, agent } = await world.newTenant();
  for (let round = 0; round < 12; round++) {
    const { dial, to } = newDial();
    const approval = await agent.result('set_dial', to(110));
    const [approved, rejected] = await Promise.all([
      owner.on(node(round)).decide('approve', approval),
      owner.on(node(round >> 1)).decide('reject', approval, { reason: 'No' }),
    ]);
    expect(new Set([approved.status, rejected.status])).toEqual(new Set([200, 409]));
    await owner.reaches(approval, approved.status === 200 ? 'succeeded' : 'rejected');
    expect(dials.sentTo(dial)).toHaveLength(approved.status === 200 ? 1 : 0);
  }
});

test('two calls that wait are each run once, on their own decision', async () => {
  const { owner, agent, dial, approval } = await pendingDial();
  const other = newDial();
  const second = await agent.result('set_dial', other.to(120));
  await owner.decide('approve', second);
  await owner.reaches(second, 'succeeded');
  expect([dials.sentTo(dial), dials.sentTo(other.dial)]).toEqual([[], ['120']]);
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'succeeded');
  expect([dials.sentTo(dial), dials.sentTo(other.dial)]).toEqual([['110'], ['120']]);
});

test('a write proposed before a restart and approved after it runs once', async () => {
  const { owner, dial, approval } = await pendingDial();
  await world.restart();
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'succeeded');
  await world.restart();
  await owner.reaches(approval, 'succeeded');
  expect(dials.sentTo(dial)).toEqual(['110']);
});

test.each([
  ['drop_reply_after_write', 'verified'],
  ['hang_after_write', 'verified'],
  ['rate_limit', 'applied'],
  ['expire_token', 'applied'],
])('under %s the write lands once, and ends %s', async (fault, code) => {
  const { owner, agent } = await world.newTenant();
  const campaign = await firstCampaign(agent);
  const approval = await agent.result('adjust_budget', campaign.budget('60'));
  await world.control('POST', 'faults', { platform: 'google_ads', fault, count: 1 });
  await owner.decide('approve', approval);
  expect((await owner.reaches(approval, 'succeeded')).result.code).toBe(code);
  expect(await world.writesTo(campaign.id)).toHaveLength(1);
  expect(await owner.balance()).toEqual({ available: '9.965', reserved: '0.00' });
});

test('a worker that stalls before sending loses its claim, and sends nothing when it wakes', async () => {
  const { owner, dial, approval, count } = await pendingDial();
  const stall = pausePoint();
  dials.onPreview.push(stall.wait);
  await owner.decide('approve', approval);
  await stall.reached;
  world.clock.advance(10 * SECOND_MS);
  await owner.reaches(approval, 'succeeded');
  stall.release();
  // A stop waits for the stalled worker to finish.
  await world.restart();
  expect([await count('ExecutionClaimed'), await count('ExecutionSending')]).toEqual([2, 1]);
  expect(dials.sentTo(dial)).toEqual(['110']);
});

test('a worker that stalls past its time to send is not replaced, and does not send late', async () => {
  const { owner, dial, approval, count } = await pendingDial();
  const stall = pausePoint();
  dials.onExecute.push(stall.wait);
  await owner.decide('approve', approval);
  await stall.reached;
  world.clock.advance(MINUTE_MS);
  await owner.reaches(approval, 'unknown');
  stall.release();
  await owner.reaches(approval, 'failed');
  expect(await count('ExecutionSending')).toBe(1);
  expect(dials.sentTo(dial)).toEqual([]);
});

test('a lane has one live claim at a time, on any node', async () => {
  const { owner, agent } = await world.newTenant();
  let [running, mostAtOnce] = [0, 0];
  const approvals = [];
  for (let n = 0; n < 6; n++) {
    approvals.push(await agent.result('set_dial', newDial().to(110, { lane: 'one' })));
    dials.onExecute.push(async () => {
      mostAtOnce = Math.max(mostAtOnce, ++running);
      await new Promise((resolve) => setTimeout(resolve, 40));
      running--;
    });
  }
  await Promise.all(approvals.map((approval, n) => owner.on(node(n)).decide('approve', approval)));
  for (const approval of approvals) await owner.reaches(approval, 'succeeded');
  expect(mostAtOnce).toBe(1);
});

test('the old value proves nothing: it stays unknown, is checked again, and is never resent', async () => {
  const { owner, dial, approval, count } = await unknownDial();
  world.clock.advance(HOUR_MS);
  await eventually(async () => expect(await count('ExecutionUnconfirmed')).toBeGreaterThan(1));
  expect((await owner.ok('GET', '/v1/approvals?status=unknown')).items).toMatchObject([
    { id: approval.id },
  ]);
  expect(await owner.balance()).toEqual({ available: '9.97', reserved: '0.03' });

  dials.values.set(dial, '110');
  world.clock.advance(HOUR_MS);
  expect((await owner.reaches(approval, 'succeeded')).result.code).toBe('verified');
  expect(await count('ExecutionSending')).toBe(1);
  expect(await owner.balance()).toEqual({ available: '9.97', reserved: '0.00' });
});

test.each([
  ['succeeded', '9.97'],
  ['failed', '10.00'],
])(
  'a person settles an unknown as %s, but not while it may be on its way',
  async (outcome, available) => {
    const { owner, approval } = await unknownDial();
    const settle = () => owner.send('POST', `/v1/approvals/${approval.id}/settle`, { outcome });
    expect((await settle()).body.code).toBe('too_early_to_settle');
    world.clock.advance(MINUTE_MS);
    expect((await settle()).body).toMatchObject({
      status: outcome,
      result: { code: 'settled', memberId: owner.session.memberId },
    });
    expect((await settle()).status).toBe(409);
    expect(await owner.balance()).toEqual({ available, reserved: '0.00' });
  },
);

test('only an unknown can be settled', async () => {
  const { owner, approval } = await pendingDial();
  const path = `/v1/approvals/${approval.id}/settle`;
  expect((await owner.send('POST', path, { outcome: 'succeeded' })).body.code).toBe('not_unknown');
});

test('an unknown blocks its own target until it is settled, and nothing else', async () => {
  const { owner, agent, dial, to, approval } = await pendingDial();
  const behind = await agent.result('set_dial', to(120));
  dials.onExecute.push(async () => ({ outcome: 'unknown', message: 'No reply.' }));
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'unknown');

  expect((await agent.call('set_dial', to(130))).body.code).toBe('target_blocked');
  expect((await owner.decide('approve', behind)).body.message).toContain('unknown outcome');
  const neighbour = await agent.result('set_dial', newDial().to(110, { lane: dial }));
  await owner.decide('approve', neighbour);
  await owner.reaches(neighbour, 'succeeded');
  expect(dials.sentTo(dial)).toEqual([]);

  world.clock.advance(MINUTE_MS);
  await owner.ok('POST', `/v1/approvals/${approval.id}/settle`, { outcome: 'failed' });
  await owner.reaches(behind, 'succeeded');
  expect(dials.sentTo(dial)).toEqual(['120']);
});

test('a write that the platform put off waits as long as it asked, and can be taken back', async () => {
  const { owner, dial, approval, count } = await pendingDial();
  dials.onExecute.push(async () => ({
    outcome: 'retry',
    message: 'Quota.',
    retryAfterMs: 2 * HOUR_MS,
  }));
  await owner.decide('approve', approval);
  await eventually(async () => expect(await count('ExecutionDeferred')).toBe(1));
  world.clock.advance(HOUR_MS);
  await world.restart();
  expect((await owner.reaches(approval, 'approved')).message).toContain('Quota.');
  expect((await owner.decide('reject', approval, { reason: 'Too late' })).body.status).toBe(
    'rejected',
  );
  expect(dials.sentTo(dial)).toEqual([]);
});

test('a graceful stop waits for a write in flight, and records its outcome', async () => {
  const { owner, approval } = await pendingDial();
  const inFlight = pausePoint();
  dials.onExecute.push(inFlight.wait);
  await owner.decide('approve', approval);
  await inFlight.reached;
  setTimeout(inFlight.release, 300);
  await world.restart();
  const { result } = await owner.ok('GET', `/v1/approvals/${approval.id}`);
  expect(result.code).toBe('applied');
});
