import { describe, expect, test } from '@jest/globals';
import type { Agent, Member } from '../support/clients.js';
import { allowance, Dials, newDial, pausePoint } from '../support/dials.js';
import { eventually } from '../support/eventually.js';
import { useWorld } from '../support/world.js';

const dials = new Dials();
const world = useWorld({ nodes: 2, tools: dials.tools, env: { STARTING_CREDIT: '100' } });

/** An agent on the first node, whose key is a member's, and an owner on the second. */
async function team() {
  const { owner, tenantId } = await world.newTenant();
  const member = await owner.invite('approver');
  return { owner: owner.on(world.nodes[1]!), member, agent: await member.newAgent(), tenantId };
}

type Team = { owner: Member; member: Member; agent: Agent };

describe.each([
  {
    name: 'a freeze',
    stop: ({ owner }: Team) => owner.ok('PUT', '/v1/freeze'),
    event: 'FreezeSet',
    code: 'frozen',
    leaves: 'approved',
  },
  {
    name: "a key's revocation",
    stop: ({ owner, agent }: Team) => owner.ok('DELETE', `/v1/keys/${agent.keyId}`),
    event: 'KeyRevoked',
    code: 'invalid_key',
    leaves: 'cancelled',
  },
  {
    name: "a member's removal",
    stop: ({ owner, member }: Team) => owner.ok('DELETE', `/v1/members/${member.session.memberId}`),
    event: 'MemberRemoved',
    code: 'invalid_key',
    leaves: 'cancelled',
  },
])('once $name returns on one node', ({ stop, event, code, leaves }) => {
  test('the other accepts no new write', async () => {
    const staged = await team();
    await staged.agent.result('read_dial');
    await stop(staged);
    expect((await staged.agent.call('set_dial', newDial().to(110))).body.code).toBe(code);
  });

  test('a write that is being previewed gets no approval, and no fee', async () => {
    const staged = await team();
    const previewing = pausePoint();
    dials.onPreview.push(previewing.wait);
    const call = staged.agent.call('set_dial', newDial().to(110));
    await previewing.reached;
    await stop(staged);
    previewing.release();
    expect((await call).body.code).toBe(code);
    expect(await staged.owner.balance()).toEqual({ available: '100.00', reserved: '0.00' });
  });

  test('a worker that already holds the claim does not send', async () => {
    const staged = await team();
    const { dial, to } = newDial();
    const approval = await staged.agent.result('set_dial', to(110));
    const rechecking = pausePoint();
    dials.onPreview.push(rechecking.wait);
    await staged.owner.on(world).decide('approve', approval);
    await rechecking.reached;
    await stop(staged);
    rechecking.release();
    await staged.owner.reaches(approval, leaves);
    expect(dials.sentTo(dial)).toEqual([]);
  });

  test('in a stream of unasked writes, none is accepted or sent after it', async () => {
    const staged = await team();
    await staged.owner.ok('PUT', '/v1/policy', allowance());
    const sentBefore = dials.sent.length;
    const flood = Array.from({ length: 12 }, async (_, n) => {
      const agent = staged.agent.on(world.nodes[n % 2]!);
      for (let i = 0; i < 50; i++) {
        if ((await agent.call('set_dial', newDial().to(101))).body.status !== 'succeeded') return;
      }
    });
    await eventually(() => expect(dials.sent.length).toBeGreaterThan(sentBefore + 20));
    await stop(staged);
    await Promise.all(flood);
    const types = (await world.events(staged.tenantId)).map(({ type }) => type);
    expect(types).toContain(event);
    const after = new Set(types.slice(types.indexOf(event)));
    for (const type of ['CallAccepted', 'ApprovalRequested', 'ExecutionSending']) {
      expect(after).not.toContain(type);
    }
  });
});

test('under a freeze reads go on and approvals wait, and run once it is lifted', async () => {
  const { owner, member, agent } = await team();
  const [kept, dropped] = [newDial(), newDial()];
  const first = await agent.result('set_dial', kept.to(110));
  const second = await agent.result('set_dial', dropped.to(110));
  expect(await member.ok('PUT', '/v1/freeze')).toEqual({ frozen: true });
  expect((await agent.call('read_dial')).status).toBe(200);
  for (const approval of [first, second]) await owner.decide('approve', approval);
  const waited = await agent.result('get_approval', { approvalId: first.id, waitSeconds: 1 });
  expect(waited).toMatchObject({ status: 'approved', message: expect.stringContaining('frozen') });
  expect(dials.sentTo(kept.dial)).toEqual([]);
  expect((await owner.decide('reject', second, { reason: 'Changed my mind' })).status).toBe(200);

  expect((await member.send('DELETE', '/v1/freeze')).status).toBe(403);
  expect(await owner.ok('GET', '/v1/freeze')).toEqual({ frozen: true });
  await owner.ok('DELETE', '/v1/freeze');
  await owner.reaches(first, 'succeeded');
  expect([dials.sentTo(kept.dial), dials.sentTo(dropped.dial)]).toEqual([['110'], []]);
});

test('a revoked key can no longer read, and its pending approvals are cancelled at once', async () => {
  const { owner, agent } = await team();
  const { id } = await agent.result('set_dial', newDial().to(110));
  await owner.ok('DELETE', `/v1/keys/${agent.keyId}`);
  expect((await agent.call('read_dial')).status).toBe(401);
  expect((await owner.ok('GET', `/v1/approvals/${id}`)).result.code).toBe('key_revoked');
  expect(await owner.balance()).toEqual({ available: '100.00', reserved: '0.00' });
});

test('an approval is void once its approver is removed, if it has not been sent', async () => {
  const { owner, agent } = await team();
  const approver = await owner.invite('approver');
  const { dial, to } = newDial();
  const approval = await agent.result('set_dial', to(110));
  const rechecking = pausePoint();
  dials.onPreview.push(rechecking.wait);
  await approver.on(world).decide('approve', approval);
  await rechecking.reached;
  await owner.ok('DELETE', `/v1/members/${approver.session.memberId}`);
  rechecking.release();
  expect((await owner.reaches(approval, 'cancelled')).result.code).toBe('approver_removed');
  expect(dials.sentTo(dial)).toEqual([]);
});
