import { expect, test } from '@jest/globals';
import { Tenants } from '#libs/tenant';
import { acceptCall } from '../../libs/gate/src/calls/call.rules.js';
import { Dials, newDial, pausePoint } from '../support/dials.js';
import { useWorld } from '../support/world.js';

const dials = new Dials();
const world = useWorld({ tools: dials.tools, env: { UNPAID_CALLS_PER_MINUTE: '5' } });

test.each([
  ['free', 'get_balance', {}, 10],
  ['refused', 'read_dial', { wrong: true }, 5],
])(
  '%s calls are rate-limited per key, and then stop adding to the log',
  async (_kind, tool, args, events) => {
    const { owner, agent, tenantId } = await world.newTenant();
    const other = await owner.newAgent();
    const before = (await world.events(tenantId)).length;
    const replies = [];
    for (let n = 0; n < 8; n++) replies.push(await agent.call(tool, args));
    expect(replies.map(({ status }) => status === 429).indexOf(true)).toBe(5);
    expect(Number(replies[7]!.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await world.events(tenantId)).length - before).toBe(events);
    expect((await other.call('get_balance')).status).toBe(200);
  },
);

test('a key may have 100 approvals pending, and old ones stay readable once they end', async () => {
  const { owner, agent } = await world.newTenant();
  const propose = () => agent.call('set_dial', newDial().to(110));
  const replies = await Promise.all(Array.from({ length: 102 }, propose));
  const refused = replies.filter(({ status }) => status !== 200);
  expect(refused.map(({ body }) => body.code)).toEqual(['too_many_pending', 'too_many_pending']);
  expect(await owner.balance()).toEqual({ available: '7.00', reserved: '3.00' });

  const approvals = replies.filter(({ status }) => status === 200).map(({ body }) => body);
  for (const approval of approvals) await owner.decide('reject', approval, { reason: 'No' });
  expect((await propose()).status).toBe(200);
  const [oldest] = approvals;
  expect((await agent.result('get_approval', { approvalId: oldest.id })).status).toBe('rejected');
  expect((await owner.decide('approve', oldest)).body.code).toBe('approval_ended');
});

test("a tenant's 5,001st call in progress is turned away, and costs nothing", async () => {
  const { owner, agent, tenantId } = await world.newTenant();
  const key = { tenantId, actor: { type: 'key', id: agent.keyId }, cause: 'test' };
  const request = {
    keyId: agent.keyId,
    tool: { name: 'get_balance', access: 'read', price: 'free' },
    args: {},
  };
  const begin = (n: number) =>
    world.nodes[0].app
      .get(Tenants)
      .decide(key, (state, nowMs) => acceptCall(state, { ...request, callId: `call-${n}` }, nowMs));
  await Promise.all(Array.from({ length: 4_999 }, (_, n) => begin(n)));
  expect((await agent.call('get_balance')).status).toBe(200);
  await begin(4_999);
  const refused = await agent.call('set_dial', newDial().to(110));
  expect(refused).toMatchObject({ status: 429, body: { code: 'too_many_calls' } });
  expect(await owner.balance()).toEqual({ available: '10.00', reserved: '0.00' });
});

test('a write too large to record is refused, and its fee is released', async () => {
  const { owner, agent } = await world.newTenant();
  const reply = await agent.call('set_dial', newDial().to(110, { dial: 'x'.repeat(300_000) }));
  expect(reply).toMatchObject({ status: 413, body: { code: 'change_too_large' } });
  expect(await owner.balance()).toEqual({ available: '10.00', reserved: '0.00' });
});

test('an approval that a worker has begun on can no longer be cancelled', async () => {
  const { owner, agent } = await world.newTenant();
  const approval = await agent.result('set_dial', newDial().to(110));
  const sending = pausePoint();
  dials.onExecute.push(sending.wait);
  await owner.decide('approve', approval);
  await sending.reached;
  const { body } = await agent.call('cancel_approval', { approvalId: approval.id });
  sending.release();
  expect(body.code).toBe('already_decided');
  await owner.reaches(approval, 'succeeded');
});

test('large arguments use up the limit sooner, also in a proposal that is then cancelled', async () => {
  const { owner, agent } = await world.newTenant();
  const padding = 'x'.repeat(6 * 1_024);
  expect((await agent.call('read_dial', { padding })).status).toBe(400);
  expect((await agent.call('read_dial')).body.code).toBe('rate_limited');
  const other = await owner.newAgent();
  expect((await other.call('set_dial', newDial().to(110, { lane: padding }))).status).toBe(200);
  expect((await other.call('set_dial', newDial().to(110))).body.code).toBe('rate_limited');
});
