import { expect, test } from '@jest/globals';
import { MINUTE_MS, Refusal } from '#libs/kernel';
import { Member } from '../support/clients.js';
import { Dials, newDial, pausePoint } from '../support/dials.js';
import { eventually } from '../support/eventually.js';
import { useWorld } from '../support/world.js';

const dials = new Dials();
// Enough for one write, or six reads.
const world = useWorld({ nodes: 2, tools: dials.tools, env: { STARTING_CREDIT: '0.03' } });
const UNTOUCHED = { available: '0.03', reserved: '0.00' };
const SPENT = { available: '0.00', reserved: '0.00' };

test('the balance covers one call and ten arrive together, on two nodes: one runs', async () => {
  const { owner, agent } = await world.newTenant();
  for (let n = 0; n < 5; n++) await agent.result('read_dial');
  const readsBefore = dials.reads;
  const replies = await Promise.all(
    Array.from({ length: 10 }, (_, n) => agent.on(world.nodes[n % 2]!).call('read_dial')),
  );
  expect(dials.reads - readsBefore).toBe(1);
  const refused = replies.filter(({ status }) => status !== 200);
  expect(refused.map(({ status, body }) => `${status} ${body.code}`)).toEqual(
    Array(9).fill('402 insufficient_balance'),
  );
  expect(await owner.balance()).toEqual(SPENT);
  expect((await agent.result('get_balance')).available).toEqual({
    amount: '0.00',
    currency: 'USD',
  });
});

test('a pending write holds its fee against other calls, and success captures it', async () => {
  const { owner, agent } = await world.newTenant();
  const approval = await agent.result('set_dial', newDial().to(110));
  expect(await owner.balance()).toEqual({ available: '0.00', reserved: '0.03' });
  expect((await agent.call('read_dial')).status).toBe(402);
  await owner.decide('approve', approval);
  await owner.reaches(approval, 'succeeded');
  expect(await owner.balance()).toEqual(SPENT);
  const { callId } = approval;
  expect((await owner.ok('GET', '/v1/ledger')).items).toMatchObject([
    { kind: 'capture', from: 'reserved', to: 'revenue', amount: { amount: '0.03' }, callId },
    { kind: 'reserve', from: 'available', to: 'reserved', amount: { amount: '0.03' }, callId },
    { kind: 'credit', from: 'funding', to: 'available', note: 'Starting credit', callId: null },
  ]);
});

test('a write that is rejected, cancelled, failed or refused at preview is free', async () => {
  const { owner, agent } = await world.newTenant();
  const propose = () => agent.result('set_dial', newDial().to(110));
  await owner.decide('reject', await propose(), { reason: 'No' });
  expect(await owner.balance()).toEqual(UNTOUCHED);

  await agent.result('cancel_approval', { approvalId: (await propose()).id });
  expect(await owner.balance()).toEqual(UNTOUCHED);

  const doomed = await propose();
  dials.onExecute.push(async () => ({ outcome: 'failed', message: 'Refused\0 by the platform.' }));
  await owner.decide('approve', doomed);
  expect((await owner.reaches(doomed, 'failed')).result.message).toBe(
    'Refused\uFFFD by the platform.',
  );
  expect(await owner.balance()).toEqual(UNTOUCHED);

  expect((await agent.call('set_dial', newDial().to(100))).body.code).toBe('no_change');
  expect(await owner.balance()).toEqual(UNTOUCHED);
});

test("a read that fails is free, and a fault's own text is withheld", async () => {
  const { owner, agent } = await world.newTenant();
  dials.onRead.push(async () => new Refusal(502, 'platform_error', 'Down.'));
  expect((await agent.call('read_dial')).status).toBe(502);
  dials.onRead.push(() => Promise.reject(new Error('token=hunter2')));
  const fault = await agent.call('read_dial');
  expect(fault.status).toBe(500);
  expect(JSON.stringify(fault.body)).not.toContain('hunter2');
  expect(await owner.balance()).toEqual(UNTOUCHED);
});

test.each(['read_dial', 'set_dial'])(
  'the fee of an abandoned %s is released, and its late answer is neither charged nor given',
  async (tool) => {
    const { owner, agent } = await world.newTenant();
    const stall = pausePoint();
    (tool === 'read_dial' ? dials.onRead : dials.onPreview).push(stall.wait);
    const call = agent.call(tool, tool === 'read_dial' ? {} : newDial().to(110));
    await stall.reached;
    expect((await owner.balance()).reserved).not.toBe('0.00');
    expect((await owner.ok('GET', '/v1/calls')).items).toMatchObject([{ status: 'running' }]);
    world.clock.advance(MINUTE_MS);
    await eventually(async () => expect(await owner.balance()).toEqual(UNTOUCHED));
    stall.release();
    expect((await call).body.code).toBe('call_abandoned');
    expect(await owner.balance()).toEqual(UNTOUCHED);
    expect((await owner.ok('GET', '/v1/calls')).items).toMatchObject([
      { tool, status: 'failed', code: 'call_abandoned' },
    ]);
  },
);

test('a call sent twice at once needs only one fee', async () => {
  const { agent } = await world.newTenant();
  const args = newDial().to(110);
  dials.onPreview.push(() => new Promise((resolve) => setTimeout(resolve, 100)));
  const [first, second] = await Promise.all([1, 2].map(() => agent.result('set_dial', args)));
  expect(second.id).toBe(first.id);
});

test('a tenant billed in roubles pays rouble prices, and its credit buys as many calls', async () => {
  const owner = await Member.signUp(world.url, { currency: 'rub' });
  await (await owner.newAgent()).result('read_dial');
  expect((await owner.ok('GET', '/v1/balance')).available).toEqual({
    amount: '2.50',
    currency: 'RUB',
  });
  const { items } = await owner.ok('GET', '/v1/prices');
  expect(items.map((item: { price: { amount: string } }) => item.price.amount)).toEqual([
    '0.00',
    '0.50',
    '1.50',
    '3.00',
    '5.00',
  ]);
  await expect(Member.signUp(world.url, { currency: 'EUR' })).rejects.toThrow('must be USD or RUB');
});
