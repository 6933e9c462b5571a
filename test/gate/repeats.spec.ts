import { expect, test } from '@jest/globals';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '#libs/kernel';
import { allowance, Dials, newDial, pausePoint } from '../support/dials.js';
import { useWorld } from '../support/world.js';

const dials = new Dials();
const world = useWorld({ nodes: 2, tools: dials.tools });

test('identical writes that race on two nodes give one approval and one fee', async () => {
  const { owner, agent } = await world.newTenant();
  const { to } = newDial();
  const spellings = ['110', '110.00', 110, '0110.0'];
  const approvals = await Promise.all(
    spellings.map((amount, n) =>
      agent.on(world.nodes[n % 2]!).result('set_dial', to(0, { amount, reason: `Reason ${n}` })),
    ),
  );
  expect(new Set(approvals.map(({ id }) => id)).size).toBe(1);
  expect(await owner.balance()).toEqual({ available: '9.97', reserved: '0.03' });
});

test('a twin that ran while this call was being previewed is returned, not refused', async () => {
  const { owner, agent } = await world.newTenant();
  await owner.ok('PUT', '/v1/policy', allowance());
  const { dial, to } = newDial();
  const previewing = pausePoint();
  dials.onPreview.push(previewing.wait);
  const slow = agent.result('set_dial', to(110));
  await previewing.reached;
  const fast = await agent.on(world.nodes[1]!).result('set_dial', to(110));
  previewing.release();
  expect(await slow).toMatchObject({ id: fast.id, status: 'succeeded' });
  expect(dials.sentTo(dial)).toEqual(['110']);
  expect(await owner.balance()).toEqual({ available: '9.97', reserved: '0.00' });
});

test('another key gets an approval of its own, and cannot see or cancel the first', async () => {
  const { owner, agent } = await world.newTenant();
  const [other, args] = [await owner.newAgent(), newDial().to(110, { idempotencyKey: 'same' })];
  const [first, second] = [
    await agent.result('set_dial', args),
    await other.result('set_dial', args),
  ];
  expect((await other.result('list_approvals')).items).toMatchObject([{ id: second.id }]);
  for (const tool of ['get_approval', 'cancel_approval']) {
    expect((await other.call(tool, { approvalId: first.id })).status).toBe(404);
  }
  await owner.reaches(first, 'pending');
});

test('a success answers its repeats for ten minutes, unless a later write hit its target', async () => {
  const { owner, agent } = await world.newTenant();
  await owner.ok('PUT', '/v1/policy', allowance());
  const { dial, to } = newDial();
  const idOf = async (amount: number) => (await agent.result('set_dial', to(amount))).id;
  const first = await idOf(110);
  world.clock.advance(9 * MINUTE_MS);
  expect(await idOf(110)).toBe(first);
  await idOf(105);
  const again = await idOf(110);
  expect(again).not.toBe(first);
  expect(dials.sentTo(dial)).toEqual(['110', '105', '110']);
  world.clock.advance(10 * MINUTE_MS);
  expect((await agent.call('set_dial', to(110))).body.code).toBe('no_change');
});

test('an idempotency key gives the same approval for a day, whatever became of it', async () => {
  const { owner, agent } = await world.newTenant();
  const { to } = newDial();
  const first = await agent.result('set_dial', to(110));
  const keyed = to(110, { idempotencyKey: 'given on a retry' });
  expect((await agent.result('set_dial', keyed)).id).toBe(first.id);
  await owner.decide('reject', first, { reason: 'No' });
  world.clock.advance(DAY_MS - HOUR_MS);
  expect(await agent.result('set_dial', keyed)).toMatchObject({ id: first.id, status: 'rejected' });
  expect(await agent.call('set_dial', { ...keyed, amount: '120' })).toMatchObject({
    status: 409,
    body: { code: 'idempotency_key_reused' },
  });
  world.clock.advance(HOUR_MS);
  expect((await agent.result('set_dial', keyed)).status).toBe('pending');
});
