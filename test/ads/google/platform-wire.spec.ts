import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import { RefusalError } from '#libs/kernel';
import { PlatformRefusals } from '../../../libs/ads/src/port/refusals.js';
import { Deadline, PlatformWire } from '../../../libs/ads/src/transport/platform-wire.js';

type Reply =
  { status?: number; scope?: string; waitMs?: number; afterMs?: number } | 'drop' | 'hang';

const LIMITS = { maySend: () => true, timeoutMs: 5_000 };
const refusals = new PlatformRefusals('Acme');

let wire: PlatformWire;
/** Answered in order, and then with 200. */
let script: Reply[];
let seen: { token?: string; atMs: number }[];
let load: { now: number; most: number };
let tokenNumber: number;

const server = createServer((request, response) => {
  seen.push({ token: request.headers.authorization, atMs: performance.now() });
  const reply = script.shift() ?? {};
  if (reply === 'drop') return void response.destroy();
  if (reply === 'hang') return;
  load.most = Math.max(load.most, ++load.now);
  void setTimeout(reply.afterMs ?? 0).then(() => {
    load.now--;
    response.writeHead(reply.status ?? 200).end(JSON.stringify(reply));
  });
});

beforeEach(async () => {
  [script, seen, load, tokenNumber] = [[], [], { now: 0, most: 0 }, 1];
  wire = new PlatformWire(refusals, 2);
  await once(server.listen(0, '127.0.0.1'), 'listening');
});
afterEach(async () => {
  await wire.transport.close();
  server.closeAllConnections();
  await once(server.close(), 'close');
});

const keeper = {
  get: () => Promise.resolve(`token-${tokenNumber}`),
  refused: () => void (tokenNumber += 1),
};

const call = (scopes = ['account', 'project'], tokens = keeper) => ({
  scopes,
  token: { keeper: tokens, slot: 'main' },
  request: (authorization: string) => ({
    url: `http://127.0.0.1:${server.address().port}/`,
    method: 'GET',
    headers: { authorization },
  }),
  troubleOf({ status, body }) {
    if (status === 429) return { kind: 'throttled', scope: 'account', ...body };
    if (status === 401) return { kind: 'token' };
    return status >= 500 ? { kind: 'passing' } : undefined;
  },
});

const ask = (scopes?: string[], deadline = new Deadline()) => wire.ask(call(scopes), deadline);
const send = (limits = {}) => wire.sendOnce(call(), { ...LIMITS, ...limits });
const gapsMs = () => seen.slice(1).map(({ atMs }, index) => atMs - seen[index].atMs);
const limitedFor = (retryAfterSeconds: number) => ({
  refusal: { code: 'platform_rate_limited', retryAfterSeconds },
});

describe('a read', () => {
  it('backs off, longer each time, until a passing trouble has passed', async () => {
    script = [{ status: 503 }, 'drop'];
    expect(await ask()).toMatchObject({ status: 200 });
    expect(gapsMs()[0]).toBeGreaterThan(90);
    expect(gapsMs()[1]).toBeGreaterThan(390);
  });

  it('gives up after three tries, with the last answer if there is one', async () => {
    script = ['drop', 'drop', { status: 500 }, 'drop', 'drop', 'drop'];
    expect(await ask()).toMatchObject({ status: 500 });
    await expect(ask()).rejects.toMatchObject({ refusal: { code: 'platform_unavailable' } });
    expect(seen).toHaveLength(6);
  });

  it('does not repeat what was refused for good', async () => {
    script = [{ status: 400 }];
    expect(await ask()).toMatchObject({ status: 400 });
    expect(seen).toHaveLength(1);
  });

  it.each([200, 401])('takes one new token, and returns the %i that follows', async (status) => {
    script = [{ status: 401 }, { status }];
    expect(await ask()).toMatchObject({ status });
    expect(seen.map(({ token }) => token)).toEqual(['token-1', 'token-2']);
  });

  it('runs two at once in one account, without holding up another account', async () => {
    script = Array.from({ length: 7 }, () => ({ afterMs: 100 }));
    await Promise.all([...Array.from({ length: 6 }, () => ask()), ask(['other', 'project'])]);
    expect([seen.length, load.most]).toEqual([7, 3]);
  });

  it('ends at its deadline, as do the later reads that share it', async () => {
    script = ['hang'];
    const deadline = new Deadline(300);
    const late = {
      refusal: { status: 503, message: expect.stringContaining('no answer in time') },
    };
    await expect(ask(undefined, deadline)).rejects.toMatchObject(late);
    await expect(ask(undefined, deadline)).rejects.toMatchObject(late);
    expect(seen).toHaveLength(1);
  });
});

describe('a pause that the platform asks for', () => {
  const hours = { status: 429, waitMs: 7_200_000 };

  it('is waited out when it is short', async () => {
    script = [{ status: 429, waitMs: 200 }];
    expect(await ask()).toMatchObject({ status: 200 });
    expect(gapsMs()[0]).toBeGreaterThan(190);
  });

  it('is not waited out again and again', async () => {
    script = Array.from({ length: 9 }, () => ({ status: 429, waitMs: 0 }));
    await expect(ask()).rejects.toMatchObject(limitedFor(1));
    expect(seen).toHaveLength(4);
  });

  it('goes to the caller when the deadline has no room for it', async () => {
    script = [{ status: 429, waitMs: 2_500 }];
    await expect(ask(undefined, new Deadline(3_000))).rejects.toMatchObject(limitedFor(3));
    expect(seen).toHaveLength(1);
  });

  it.each([
    ['account', [true, false, false]],
    ['project', [true, true, false]],
  ])('holds back the %s and nothing else', async (scope, held) => {
    script = [{ ...hours, scope }];
    await expect(ask()).rejects.toMatchObject(limitedFor(7_200));
    const later = await Promise.allSettled([ask(), ask(['b', 'project']), ask(['c', 'other'])]);
    expect(later.map(({ status }) => status === 'rejected')).toEqual(held);
    expect(seen).toHaveLength(1 + held.filter((isHeld) => !isHeld).length);
  });

  it('stops reads that were already queued, and outlasts a shorter one', async () => {
    script = [hours, { status: 429, waitMs: 60, afterMs: 150 }];
    const reads = await Promise.allSettled(Array.from({ length: 10 }, () => ask()));
    expect(reads.filter(({ status }) => status === 'fulfilled')).toEqual([]);
    expect(seen).toHaveLength(2);
  });

  it('holds back writes too', async () => {
    script = [hours];
    expect(await send()).toMatchObject({ outcome: 'retry', retryAfterMs: 7_200_000 });
    const { outcome, retryAfterMs } = await send();
    expect([outcome, retryAfterMs > 7_100_000, seen.length]).toEqual(['retry', true, 1]);
  });
});

describe('a write', () => {
  it.each([
    [{ status: 200 }, { status: 200 }],
    [{ status: 503 }, { status: 503 }],
    [{ status: 401 }, { outcome: 'retry' }],
    ['drop', { outcome: 'unknown' }],
    ['hang', { outcome: 'unknown' }],
  ])('goes out once on %j', async (reply, expected) => {
    script = [reply];
    expect(await send(reply === 'hang' ? { timeoutMs: 300 } : {})).toMatchObject(expected);
    expect(seen).toHaveLength(1);
  });

  it('stays home without leave, or without a token', async () => {
    const down = {
      ...keeper,
      get: () => Promise.reject(new RefusalError(refusals.unavailable('down'))),
    };
    expect(await send({ maySend: () => false })).toMatchObject({ outcome: 'retry' });
    expect(await wire.sendOnce(call(undefined, down), LIMITS)).toMatchObject({ outcome: 'retry' });
    expect(seen).toEqual([]);
  });
});
