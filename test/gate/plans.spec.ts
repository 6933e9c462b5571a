import { Readable } from 'node:stream';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { verifyExport } from '#libs/audit';
import { DAY_MS, MINUTE_MS } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { Replay } from '../../libs/audit/src/verify/replay.js';
import {
  doubtOpenApprovals,
  suspendTenant,
} from '../../libs/recovery/src/restore/restore.rules.js';
import { allowance, Dials, newDial, pausePoint } from '../support/dials.js';
import { eventually } from '../support/eventually.js';
import { useWorld } from '../support/world.js';

const dials = new Dials();
const world = useWorld({ nodes: 2, tools: dials.tools });
const reason = 'It converts better there';
const statusesOf = ({ items }) => items.map(({ number, status }) => `${number} ${status}`);

/** A tenant, and a plan that sets a new dial, from 100, to each amount. */
async function stage(...amounts: number[]) {
  const tenant = await world.newTenant();
  const each = amounts.map(newDial);
  const items = amounts.map((amount, at) => ({ tool: 'set_dial', args: each[at]!.to(amount) }));
  const sent = () =>
    dials.sent.filter(({ dial }) => each.some((one) => one.dial === dial)).map((a) => +a.amount);
  /** The books must also hold for the verifier. */
  async function hasLeft(available: string, reserved = '0.00') {
    expect(await tenant.owner.balance()).toEqual({ available, reserved });
    const file = await tenant.owner.ok('GET', '/v1/audit/export');
    expect(await verifyExport(Readable.from([Buffer.from(file)]), {})).toMatchObject({
      valid: true,
    });
  }
  const propose = (extra = {}) => tenant.agent.result('propose_plan', { items, reason, ...extra });
  return { ...tenant, each, items, sent, hasLeft, propose };
}

function faultIn(events) {
  const replay = new Replay();
  return events.map((event) => replay.take(event)).find(Boolean);
}

const proceed = async () => {};

test('a plan always asks, runs its cuts first, and pays for what ran', async () => {
  const { owner, agent, each, sent, hasLeft, propose } = await stage(110, 90, 115, 95);
  await owner.ok('PUT', '/v1/policy', allowance());
  const plan = await propose({ idempotencyKey: 'monday' });
  expect(plan).toMatchObject({ status: 'pending', preview: { exposure: { amount: '40.00' } } });
  expect((await propose({ reason: 'Said another way' })).id).toBe(plan.id);
  await hasLeft('9.88', '0.12');

  for (const args of [{ drop: [9] }, { drop: [1, 2, 3, 4] }, { items: [] }]) {
    expect((await owner.decide('edit', plan, { args })).status).toBe(400);
  }
  const { body: edited } = await owner.decide('edit', plan, { args: { drop: [3] } });
  expect(edited).toMatchObject({ version: 2, preview: { exposure: { amount: '25.00' } } });
  expect((await owner.decide('approve', plan)).body.code).toBe('version_outdated');
  await owner.decide('approve', edited);
  const done = await agent.result('get_approval', { approvalId: plan.id, waitSeconds: 10 });
  expect(statusesOf(done)).toEqual(['2 succeeded', '4 succeeded', '1 succeeded', '3 dropped']);
  expect(sent()).toEqual([90, 95, 110]);
  await hasLeft('9.91');
  expect((await propose()).id).toBe(plan.id);
  expect((await propose({ idempotencyKey: 'monday' })).id).toBe(plan.id);

  expect((await owner.ok('GET', '/v1/approvals')).items).toMatchObject([{ id: plan.id }]);
  expect((await owner.ok('GET', `/v1/approvals/${plan.id}/receipt`)).fee).toMatchObject({
    amount: { amount: '0.09' },
    status: 'captured',
  });
  expect(JSON.stringify(await owner.ok('GET', '/v1/usage'))).toContain('"0.09"');
  expect(await agent.result('set_dial', each[2]!.to(101))).toMatchObject({
    asksBecauseCode: { code: 'recently_rejected' },
  });
  expect((await agent.result('set_dial', each[0]!.to(111))).status).toBe('succeeded');
  await hasLeft('9.85', '0.03');
});

test('a tenant may have 100 plans open, across its keys', async () => {
  const { owner, agent } = await stage();
  const agents = [agent, await owner.newAgent()];
  const propose = (at: number) => {
    const items = [{ tool: 'set_dial', args: newDial().to(110) }];
    return agents[at % 2]!.call('propose_plan', { items, reason });
  };
  const replies = await Promise.all(Array.from({ length: 101 }, (_, at) => propose(at)));
  expect(replies.filter(({ status }) => status >= 400)).toMatchObject([
    { status: 429, body: { detail: expect.stringContaining('100 plans open') } },
  ]);
  expect(await owner.balance()).toEqual({ available: '7.00', reserved: '3.00' });
  const [plan] = (await owner.ok('GET', '/v1/approvals')).items;
  await owner.decide('reject', plan, { reason: 'Too many' });
  expect((await propose(0)).status).toBeLessThan(400);
});

test('an item that cannot work refuses the plan by its number, for free', async () => {
  const { agent, items, each, hasLeft } = await stage(110);
  for (const [second, code, words] of [
    [{ tool: 'set_dial', args: { dial: 'x' } }, 'invalid_input', 'Item 2 (set_dial): amount'],
    [{ tool: 'set_dial', args: newDial().to(100) }, 'no_change', 'Item 2 (set_dial)'],
    [{ tool: 'set_dial', args: each[0]!.to(50) }, 'items_overlap', 'item 1 (set_dial) and item 2'],
    [{ tool: 'propose_plan', args: { items } }, 'invalid_input', 'cannot hold another plan'],
    [{ tool: 'read_dial', args: {} }, 'invalid_input', 'Item 2 (read_dial): it only reads'],
    [{ tool: 'nothing', args: {} }, 'invalid_input', 'Item 2 (nothing): there is no such tool'],
    [
      { tool: 'set_dial', args: { dial: 'x'.repeat(99_000), amount: 1 } },
      'plan_too_large',
      'Split',
    ],
  ] as const) {
    const { body } = await agent.call('propose_plan', { items: [...items, second], reason });
    expect(body).toMatchObject({ code, detail: expect.stringContaining(words) });
  }
  const tooMany = await agent.call('propose_plan', { items: Array(51).fill(items[0]), reason });
  expect(tooMany.body.detail).toContain('up to 50');
  await hasLeft('10.00');
});

test.each([
  ['failed', { outcome: 'failed', message: 'Refused.' }, '9.97'],
  ['succeeded', { outcome: 'applied', details: {}, shortfall: 'One row failed.' }, '9.94'],
] as const)('a second item that ends %s, short, stops the third', async (status, outcome, left) => {
  const { owner, sent, hasLeft, propose } = await stage(90, 110, 120);
  const plan = await propose();
  dials.onExecute.push(proceed, async () => outcome);
  await owner.decide('approve', plan);
  const stopped = await owner.reaches(plan, 'succeeded');
  expect(stopped.result.code).toBe('partly_applied');
  expect(statusesOf(stopped)).toEqual(['1 succeeded', `2 ${status}`, '3 skipped']);
  expect(sent()).toEqual([90]);
  await hasLeft(left);
});

test('a cut that has gone stale keeps the rise from running', async () => {
  const { owner, each, sent, hasLeft, propose } = await stage(110, 90);
  const plan = await propose();
  dials.values.set(each[1]!.dial, '95');
  await owner.decide('approve', plan);
  expect(statusesOf(await owner.reaches(plan, 'stale'))).toEqual(['2 stale', '1 skipped']);
  expect(sent()).toEqual([]);
  await hasLeft('10.00');
});

test('an unknown item stops the plan for good, and is settled on the plan', async () => {
  const { owner, sent, hasLeft, propose } = await stage(90, 110);
  const plan = await propose();
  dials.onExecute.push(async () => ({ outcome: 'unknown', message: 'No reply came.' }));
  await owner.decide('approve', plan);
  expect(statusesOf(await owner.reaches(plan, 'unknown'))).toEqual(['1 unknown', '2 skipped']);
  expect(await owner.ok('GET', '/v1/approvals/counts')).toMatchObject({ unknown: 1 });
  world.clock.advance(10_000);
  const settled = await owner.ok('POST', `/v1/approvals/${plan.id}/settle`, {
    outcome: 'succeeded',
  });
  expect(statusesOf(settled)).toEqual(['1 succeeded', '2 skipped']);
  expect(sent()).toEqual([]);
  await hasLeft('9.97');
});

describe('while the first item is being sent', () => {
  async function underWay() {
    const staged = await stage(90, 110, 120);
    const approver = await staged.owner.invite('approver');
    const plan = await staged.propose();
    const sending = pausePoint();
    dials.onExecute.push(async () => {
      await sending.wait();
      return { outcome: 'applied', details: {} };
    });
    await approver.decide('approve', plan);
    await sending.reached;
    return { ...staged, approver, plan, release: sending.release };
  }

  test.each([
    ['key_revoked', ({ owner, agent }) => owner.ok('DELETE', `/v1/keys/${agent.keyId}`)],
    [
      'approver_removed',
      ({ owner, approver }) => owner.ok('DELETE', `/v1/members/${approver.session.memberId}`),
    ],
  ])('%s stops the rest', async (stoppedBy, stop) => {
    const staged = await underWay();
    await stop(staged);
    staged.release();
    const stopped = await staged.owner.reaches(staged.plan, 'succeeded');
    expect(stopped.result.details).toEqual({ done: [1], stoppedBy });
    expect(staged.sent()).toEqual([]);
    await staged.hasLeft('9.97');
  });

  test.each(['lifted', 'rejected', 'cancelled'])(
    'a freeze holds it until it is %s',
    async (end) => {
      const { owner, agent, plan, release, sent, hasLeft } = await underWay();
      await owner.ok('PUT', '/v1/freeze');
      release();
      const held = await owner.reaches(plan, 'approved');
      expect(held.heldBecauseCode.code).toBe('writes_frozen');
      expect(statusesOf(held)).toEqual(['1 succeeded', '2 waiting', '3 waiting']);
      if (end === 'rejected') await owner.decide('reject', plan, { reason: 'Not now' });
      if (end === 'cancelled') await agent.result('cancel_approval', { approvalId: plan.id });
      await owner.ok('DELETE', '/v1/freeze');
      const { items } = await owner.reaches(plan, 'succeeded');
      expect(items[1].status).toBe(end === 'lifted' ? 'succeeded' : end);
      expect(sent()).toEqual(end === 'lifted' ? [110, 120] : []);
      await hasLeft(end === 'lifted' ? '9.91' : '9.97');
    },
  );

  test('a restore puts the rest in doubt, and none of it is sent', async () => {
    const { owner, tenantId, plan, release, sent, hasLeft } = await underWay();
    const tenants = world.nodes[0]!.app.get(Tenants);
    const caller = { tenantId, actor: { type: 'operator' }, cause: 'restore' } as const;
    await tenants.decide(caller, (state, nowMs) =>
      suspendTenant(state, { backupAtMs: nowMs, sessionEpoch: 0 }),
    );
    await tenants.decide(caller, doubtOpenApprovals);
    release();
    await eventually(async () => {
      const doubted = await owner.reaches(plan, 'unknown');
      expect(statusesOf(doubted)).toEqual(['1 succeeded', '2 unknown', '3 unknown']);
    });
    const settled = await owner.ok('POST', `/v1/approvals/${plan.id}/settle`, {
      outcome: 'succeeded',
    });
    expect(statusesOf(settled)).toEqual(['1 succeeded', '2 succeeded', '3 succeeded']);
    expect(sent()).toEqual([]);
    await hasLeft('9.91');
  });

  test('expiry stops the rest', async () => {
    const { tenantId, release, sent } = await underWay();
    world.clock.advance(DAY_MS);
    release();
    await eventually(async () => {
      const { data } = (await world.events(tenantId)).at(-1);
      expect(data).toMatchObject({ result: { code: 'partly_applied', details: { done: [1] } } });
    });
    expect(sent()).toEqual([]);
  });
});

describe('the verifier', () => {
  let log;
  beforeAll(async () => {
    const { owner, tenantId, propose } = await stage(90, 110, 120, 130);
    const { body: plan } = await owner.decide('edit', await propose(), { args: { drop: [4] } });
    await owner.decide('approve', plan);
    await owner.reaches(plan, 'succeeded');
    log = await world.events(tenantId);
  });

  test.each([
    ['out of turn', (data) => (data('PlanItemStarted', 1).item = 1)],
    ['out of turn', (data) => (data('PlanItemStarted', 2).item = 4)],
    ['differs from the item', (data) => (data('ApprovalRequested', 2).args.amount = '999')],
    ['names other approvers', (data) => (data('ApprovalGranted', 1).memberId = 'another')],
    ['after one that failed', (data) => (data('ApprovalEnded').result.code = 'partly_applied')],
    ['misreports', (data) => (data('PlanItemEnded').status = 'failed')],
    [
      'than by dropping',
      (data) => (data('ApprovalEdited').proposal.plan.items[1].args.amount = '9'),
    ],
    ['understates', (data) => (data('ApprovalRequested').proposal.preview.exposure.amount = '9')],
    ['were dropped', (data) => (data('ApprovalEdited').posting.kind = 'capture')],
    [
      "share of the plan's fee",
      (data) =>
        Object.assign(data('ApprovalEnded').posting, { micros: '1', leavesMicros: '89999' }),
    ],
  ])('finds "%s"', (words, forge) => {
    const events = structuredClone(log);
    forge((type, nth = 0) => events.filter((event) => event.type === type)[nth].data);
    expect(faultIn(events)).toContain(words);
  });
});

describe('on ad accounts', () => {
  async function campaigns() {
    const tenant = await world.newTenant();
    await tenant.owner.ok('POST', '/v1/connections', { platform: 'yandex_direct', sandbox: true });
    const { items: all } = await tenant.agent.result('list_campaigns', { status: 'active' });
    const item = (tool: string, name: string, args: object) => {
      const { id: campaignId, accountId, budget } = all.find((one) => one.name === name);
      const { currency, period } = budget;
      const rest = tool === 'adjust_budget' ? { currency, period, ...args } : args;
      return { tool, args: { accountId, campaignId, ...rest } };
    };
    const budget = (name: string, amount: number) => item('adjust_budget', name, { amount });
    const pause = (name: string) => item('manage_campaign', name, { action: 'pause' });
    return { ...tenant, item, budget, pause };
  }

  test('budget moves between platforms, with a net effect for each currency', async () => {
    const { owner, agent, budget, pause } = await campaigns();
    const items = [
      budget('Поиск: Столы из дуба', 28_000),
      { tool: 'adjust_budget', args: JSON.stringify(budget('Search: Brand', 45).args) },
      budget('Search: Matcha', 100),
      // Cut and paused: it saves its 40 once. The pause rests on the budget, so it goes first.
      budget('Search: Teaware', 10),
      pause('Search: Teaware'),
      // Another campaign goes on spending this one's budget.
      pause('Gifts: Sets'),
    ];
    const plan = await agent.result('propose_plan', { items, reason });
    expect(plan.preview).toMatchObject({
      summary: 'A plan of 6 changes, net +1000.00 RUB and -45.00 USD a day',
      exposure: null,
      net: [
        { currency: 'RUB', rises: { amount: '1000.00' }, exposure: { amount: '1000.00' } },
        { currency: 'USD', cuts: { amount: '60.00' }, rises: { amount: '15.00' } },
      ],
    });
    await owner.decide('approve', plan);
    const done = await owner.reaches(plan, 'succeeded');
    expect(statusesOf(done)).toEqual([3, 5, 4, 6, 1, 2].map((number) => `${number} succeeded`));
    const { items: changes } = await agent.result('list_changes');
    expect(changes.map(({ approvalId }) => approvalId).reverse()).toEqual(
      done.items.map(({ approvalId }) => approvalId),
    );
  });

  test('a plan that stops part of the way gives the net effect of what landed', async () => {
    const { owner, agent, budget } = await campaigns();
    const [cut, rise] = [budget('Search: Matcha', 100), budget('Search: Brand', 60)];
    const plan = await agent.result('propose_plan', { items: [cut, rise], reason });
    expect(plan.landedNet).toBeUndefined();
    const { campaignId } = rise.args;
    await world.control('POST', 'edits', { platform: 'google_ads', campaignId, budgetAmount: 31 });
    await owner.decide('approve', plan);
    expect(await owner.reaches(plan, 'succeeded')).toMatchObject({
      preview: { net: [{ perDay: { amount: '10.00' } }] },
      landedNet: [{ perDay: { amount: '-20.00' }, rises: { amount: '0.00' } }],
    });
  });

  test.each([
    ['an object', (args) => args],
    ['JSON text', JSON.stringify],
  ])("an item's arguments as %s pass the listed schema, and the server", async (_, asSent) => {
    const { agent, budget } = await campaigns();
    const { items: tools } = await agent.ok('GET', '/v1/tools');
    const { inputSchema } = tools.find(({ name }) => name === 'propose_plan');
    const { tool, args } = budget('Search: Brand', 45);
    const sent = { items: [{ tool, args: asSent(args) }], reason };
    const check = new Ajv2020().compile(inputSchema);
    expect([check(sent), check({ ...sent, items: [{ tool, args: 7 }] })]).toEqual([true, false]);
    expect((await agent.result('propose_plan', sent)).items).toMatchObject([
      { summary: expect.stringContaining('to 45.00 USD') },
    ]);
  });

  test('two approvers are needed once the total in any one currency passes its limit', async () => {
    const { owner, agent, tenantId, budget } = await campaigns();
    const second = await owner.invite('approver');
    const twoApprovers = [
      { currency: 'USD', above: '20' },
      { currency: 'RUB', above: '5000' },
    ];
    await owner.ok('PUT', '/v1/policy', { twoApprovers });
    const items = [budget('Search: Brand', 45), budget('Поиск: Столы из дуба', 28_000)];
    expect((await agent.result('propose_plan', { items, reason })).votes).toBeUndefined();

    items.push(budget('Search: Matcha', 110));
    const plan = await agent.result('propose_plan', { items, reason });
    expect((await owner.decide('approve', plan)).body.status).toBe('pending');
    await second.decide('approve', plan);
    expect((await owner.reaches(plan, 'succeeded')).result.code).toBe('plan_done');
    expect(faultIn(await world.events(tenantId))).toBeUndefined();
  });

  test('one item is undone and another reverted, each charged to its own client', async () => {
    const { owner, agent, tenantId, budget } = await campaigns();
    const [cut, rise] = [budget('Search: Matcha', 100), budget('Suche: Rooibos', 40)];
    const { client } = await owner.ok('PATCH', `/v1/accounts/${cut.args.accountId}`, {
      client: 'Acme',
    });
    const until = new Date(world.clock.nowMs() + 10 * MINUTE_MS).toISOString();
    const items = [cut, { ...rise, args: { ...rise.args, until } }];
    const plan = await agent.result('propose_plan', { items, reason });
    expect(Date.parse(plan.expiresAt)).toBeLessThanOrEqual(Date.parse(until));
    await owner.decide('approve', plan);
    const [first, second] = (await owner.reaches(plan, 'succeeded')).items;
    expect((await owner.send('POST', `/v1/approvals/${plan.id}/undo`)).body.detail).toContain(
      'one by one',
    );
    const undo = await owner.ok('POST', `/v1/approvals/${first.approvalId}/undo`);
    await owner.decide('approve', undo);
    await owner.reaches(undo, 'succeeded');
    world.clock.advance(10 * MINUTE_MS);
    await eventually(async () => {
      const { revert } = await owner.ok('GET', `/v1/approvals/${second.approvalId}`);
      expect(revert.status).toBe('reverted');
    });
    await owner.ok('GET', '/v1/usage');
    const fees = await world.sql.query(
      `SELECT client_id, fee_micros FROM usage_days WHERE tenant_id = $1 AND tool = 'adjust_budget' ORDER BY 1`,
      [tenantId],
    );
    expect(fees).toEqual(['', client.id].map((client_id) => ({ client_id, fee_micros: '30000' })));
    expect(faultIn(await world.events(tenantId))).toBeUndefined();
  });

  test("an item outside the key's scope, or that a cut would make stale, is refused", async () => {
    const { owner, agent, item, budget } = await campaigns();
    const cut = budget('Search: Brand', 20);
    const googleOnly = await owner.newAgent({ platforms: ['google_ads'] });
    const outside = { items: [cut, budget('Поиск: Столы из дуба', 28_000)], reason };
    expect((await googleOnly.call('propose_plan', outside)).body.detail).toContain('Item 2');

    const { accountId, campaignId } = cut.args;
    const { keywords } = await agent.result('get_campaign', { accountId, campaignId });
    const bids = [{ groupId: keywords[0].groupId, keywordId: keywords[0].id, amount: 9 }];
    const rise = item('adjust_bid', 'Search: Brand', { bids, currency: 'USD' });
    const { body } = await agent.call('propose_plan', { items: [cut, rise], reason });
    expect(body.code).toBe('items_conflict');

    const block = item('add_negative_keywords', 'Search: Brand', { phrases: ['wallpaper'] });
    await agent.result('propose_plan', { items: [cut, block], reason });

    const items = [budget('Search: Brand', 40), rise];
    const plan = await agent.result('propose_plan', { items, reason });
    await owner.decide('approve', plan);
    expect(statusesOf(await owner.reaches(plan, 'succeeded'))).toEqual([
      '2 succeeded',
      '1 succeeded',
    ]);
  });
});
