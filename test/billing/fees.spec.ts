import { beforeAll, describe, expect, it } from '@jest/globals';
import { DAY_MS, HOUR_MS, Refusal } from '#libs/kernel';
import { Member } from '../support/clients.js';
import { Dials } from '../support/dials.js';
import { useWorld } from '../support/world.js';
import { postWebhook } from './payer.js';

const dials = new Dials();
const world = useWorld({ tools: [dials.read, dials.write] });
const leapTo = (time: string) => world.clock.advance(Date.parse(time) - world.clock.nowMs());
const failNextRead = () => dials.onRead.push(async () => new Refusal(502, 'down', 'It is down.'));
const propose = (agent, dial: string) =>
  agent.result('set_dial', { dial, amount: '150', reason: 'It pays off' });

async function statusesOf(agent, count: number) {
  const replies = await Promise.all(Array.from({ length: count }, () => agent.call('read_dial')));
  return replies.map(({ status }) => status).toSorted((a, b) => a - b);
}

// Far from midnight, so that no test spans two days by chance.
beforeAll(() => leapTo('2099-01-10T12:00Z'));

it('runs on operator credit without Stripe keys, and says so', async () => {
  const owner = await Member.signUp(world.url);
  expect(await owner.ok('GET', '/v1/billing')).toMatchObject({ mode: 'operator' });
  expect(await owner.send('POST', '/v1/top-ups', { amount: '20', currency: 'USD' })).toMatchObject({
    status: 409,
    body: { code: 'top_ups_unavailable', detail: expect.stringContaining('operator credit') },
  });
  expect((await postWebhook(world.url, '{}', 't=1,v1=0')).status).toBe(409);
});

describe("a key's daily fee cap", () => {
  let owner: Member;
  const setCap = ({ keyId }, dailyFeeCap: string | null) =>
    owner.ok('PUT', `/v1/keys/${keyId}/fee-cap`, { dailyFeeCap });
  beforeAll(async () => {
    owner = await Member.signUp(world.url);
  });

  it('admits exactly what fits, from that key alone, until the next UTC day', async () => {
    const [capped, other] = [await owner.newAgent({ dailyFeeCap: '0.01' }), await owner.newAgent()];
    expect(await statusesOf(capped, 4)).toEqual([200, 200, 402, 402]);
    const { body, headers } = await capped.call('read_dial');
    expect(body).toMatchObject({
      code: 'daily_fee_cap_reached',
      detail: expect.stringContaining('0.01 USD'),
    });
    expect(Number(headers.get('retry-after'))).toBeCloseTo(12 * 3600, -3);
    expect((await capped.call('get_balance')).status).toBe(200);
    expect(await statusesOf(other, 3)).toEqual([200, 200, 200]);

    world.clock.advance(DAY_MS);
    expect(await statusesOf(capped, 3)).toEqual([200, 200, 402]);
  });

  it('counts a reserved fee until it is released', async () => {
    const agent = await owner.newAgent({ dailyFeeCap: '0.03' });
    failNextRead();
    expect(await statusesOf(agent, 1)).toEqual([502]);
    const approval = await propose(agent, 'held');
    expect(await statusesOf(agent, 1)).toEqual([402]);
    await owner.decide('reject', approval, { reason: 'Not now' });
    expect(await statusesOf(agent, 1)).toEqual([200]);
  });

  it('starts from what the key has spent today, and can be raised or removed', async () => {
    const agent = await owner.newAgent();
    await statusesOf(agent, 2);
    await setCap(agent, '0.015');
    expect(await statusesOf(agent, 2)).toEqual([200, 402]);
    await setCap(agent, '0.02');
    expect(await statusesOf(agent, 2)).toEqual([200, 402]);
    await setCap(agent, null);
    expect(await statusesOf(agent, 2)).toEqual([200, 200]);
  });

  it("is changed by the key's holder or an admin, and by nobody else", async () => {
    const [agent, approver] = [await owner.newAgent(), await owner.invite('approver')];
    const lift = ({ keyId }) =>
      approver.send('PUT', `/v1/keys/${keyId}/fee-cap`, { dailyFeeCap: null });
    expect((await lift(agent)).status).toBe(403);
    expect((await lift(await approver.newAgent())).status).toBe(204);
  });
});

it('records a low balance once, and again only after it has recovered', async () => {
  const owner = await Member.signUp(world.url);
  const agent = await owner.newAgent();
  const warnings = async () =>
    (await world.events(owner.session.tenantId))
      .filter(({ type }) => type === 'BalanceLow')
      .map(({ data }) => data);
  expect(await owner.ok('GET', '/v1/low-balance')).toEqual({ threshold: '1.00' });
  await owner.ok('PUT', '/v1/low-balance', { threshold: '9.995' });
  await agent.result('read_dial');
  expect(await warnings()).toEqual([]);

  failNextRead();
  await agent.call('read_dial');
  await statusesOf(agent, 2);
  expect(await warnings()).toEqual([
    { availableMicros: '9990000', thresholdMicros: '9995000', currency: 'USD' },
  ]);

  await owner.ok('PUT', '/v1/low-balance', { threshold: '9.985' });
  await agent.result('read_dial');
  expect(await warnings()).toHaveLength(2);
});

describe('over the end of a month', () => {
  let owner: Member;
  let reader, writer;

  beforeAll(async () => {
    leapTo('2099-01-31T20:00Z');
    owner = await Member.signUp(world.url);
    reader = await owner.newAgent({ name: '=1+1' });
    writer = await owner.newAgent({ name: 'Бот, "главный"' });
    await statusesOf(reader, 2);
    const approval = await propose(writer, 'overnight');
    await owner.ok('GET', '/v1/usage');

    world.clock.advance(8 * HOUR_MS);
    await owner.decide('approve', approval);
    await owner.reaches(approval, 'succeeded');
    await reader.result('read_dial');
    failNextRead();
    await reader.call('read_dial');
    await propose(writer, 'waiting');
    await owner.ok('DELETE', `/v1/keys/${reader.keyId}`);
  });

  it('usage counts each fee on the day it was charged, and names a revoked key', async () => {
    const spent = (calls: number, amount: string) => ({ calls, fees: { amount, currency: 'USD' } });
    expect(await owner.ok('GET', '/v1/usage?from=2099-01-30')).toEqual({
      from: '2099-01-30',
      to: '2099-02-01',
      ...spent(4, '0.045'),
      byDay: [
        { day: '2099-01-30', ...spent(0, '0.00') },
        { day: '2099-01-31', ...spent(2, '0.01') },
        { day: '2099-02-01', ...spent(2, '0.035') },
      ],
      byTool: [
        { tool: 'set_dial', ...spent(1, '0.03') },
        { tool: 'read_dial', ...spent(3, '0.015') },
      ],
      byKey: [
        { keyId: writer.keyId, keyName: 'Бот, "главный"', ...spent(1, '0.03') },
        { keyId: reader.keyId, keyName: '=1+1', ...spent(3, '0.015') },
      ],
    });
    expect((await owner.ok('GET', '/v1/usage')).byDay).toHaveLength(30);
    expect(await owner.ok('GET', '/v1/usage?days=1')).toMatchObject(spent(2, '0.035'));
    expect(await owner.ok('GET', '/v1/usage?to=2099-01-30')).toMatchObject(spent(0, '0.00'));
    expect((await owner.ok('GET', '/v1/ledger?account=revenue')).items).toHaveLength(4);
  });

  it('each statement opens where the last one closed, and the latest closes on the balance', async () => {
    const linesOf = async (month: string) =>
      (await owner.ok('GET', `/v1/statements/${month}`)).trim().split('\r\n');
    const { items } = await owner.ok('GET', '/v1/statements');
    expect(items).toEqual([{ month: '2099-02' }, { month: '2099-01' }]);
    expect(await linesOf('2099-01')).toEqual([
      'date,type,description,tool,keyName,keyId,calls,amount,balance,reserved,currency,client',
      '2099-01-01,opening_balance,,,,,,,0.00,0.00,USD,',
      '2099-01-31,credit,Starting credit,,,,,10.00,10.00,,USD,',
      `2099-01-31,fees,,read_dial,'=1+1,${reader.keyId},2,-0.01,9.99,,USD,`,
      '2099-01-31,closing_balance,,,,,,,9.99,0.03,USD,',
    ]);
    expect((await linesOf('2099-02')).slice(1)).toEqual([
      '2099-02-01,opening_balance,,,,,,,9.99,0.03,USD,',
      `2099-02-01,fees,,read_dial,'=1+1,${reader.keyId},1,-0.005,9.985,,USD,`,
      `2099-02-01,fees,,set_dial,"Бот, ""главный""",${writer.keyId},1,-0.03,9.955,,USD,`,
      '2099-02-01,closing_balance,,,,,,,9.955,0.03,USD,',
    ]);
    expect(await owner.balance()).toEqual({ available: '9.925', reserved: '0.03' });
  });

  it.each([
    ['usage?from=2099-02-02', 400, 'must not be after 2099-02-01'],
    ['usage?from=2097-01-01', 400, 'at most 366 days'],
    ['usage?from=2099-02-01&days=2', 400, 'either'],
    ['usage?to=2099-02-30', 400, 'a date such as'],
    ['statements/2099-03', 404, 'a month that has begun'],
    ['statements/2099-13', 404, 'YYYY-MM'],
  ])('%s is refused', async (path, status, why) => {
    expect(await owner.send('GET', `/v1/${path}`)).toMatchObject({
      status,
      body: { detail: expect.stringContaining(why) },
    });
  });
});
