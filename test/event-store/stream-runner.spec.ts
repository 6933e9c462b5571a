import { createHash, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { Map } from 'immutable';
import { stateFromText, stateToText } from '../../libs/event-store/src/runner/state-text.js';
import { Refusal } from '#libs/kernel';
import { eventually } from '../support/eventually.js';
import { add, ORIGIN, OVER_LIMIT, useCounters } from './counter.js';
import { newStream } from './store-contract.js';

const rig = useCounters();
const times = <Item>(length: number, make: (n: number) => Item) =>
  Array.from({ length }, (_, n) => make(n));
const refusedWith = (code: string) => ({ refusal: { code } });

test('commands that wait together are decided in order and stored in one append', async () => {
  const [stream, sizes] = [newStream(), [] as number[]];
  const runner = rig.newRunner({
    append: (name, revision, events) => (
      sizes.push(events.length),
      rig.store.append(name, revision, events)
    ),
  });
  const decided = await Promise.all(times(50, () => runner.decide(stream, ORIGIN, add())));
  expect(decided.map(({ reply }) => reply)).toEqual(times(50, (n) => n + 1));
  expect(sizes).toEqual([50]);
});

test('beside another stream, new calls come in a few at a time, and nothing else is paced', async () => {
  const [loud, sizes] = [newStream(), [] as number[]];
  const runner = rig.newRunner({
    append: (name, revision, events) => (
      sizes.push(events.length),
      rig.store.append(name, revision, events)
    ),
  });
  const agent = { ...ORIGIN, actor: { type: 'key', id: 'agent' } } as const;
  const batchesOf = async (priority: 'first' | 'last') => {
    sizes.length = 0;
    await Promise.all(times(30, () => runner.decide(loud, agent, add(), priority)));
    return [...sizes];
  };
  expect(await batchesOf('last')).toEqual([30]);
  await runner.decide(newStream(), agent, add());
  expect(Math.max(...(await batchesOf('last')))).toBeLessThan(10);
  expect(await batchesOf('first')).toEqual([30]);
  expect((await runner.read(loud)).state.total).toBe(90n);
});

test('each hash covers the one before and the exact bytes, starting from the stream name', async () => {
  const stream = newStream();
  const runner = rig.newRunner();
  for (const note of ['а', 'b', 'c']) await runner.decide(stream, ORIGIN, add(note));
  let previous = stream;
  const events = await rig.store.read(stream, 0, 10);
  for (const { body, hash, revision, id } of events) {
    expect(hash).toBe(
      createHash('sha256')
        .update(previous + body)
        .digest('hex'),
    );
    expect(JSON.parse(body)).toMatchObject({ id, revision, version: 1, ...ORIGIN });
    previous = hash;
  }
  expect(events).toHaveLength(3);
});

test('a command that throws, in its rule or in evolve, fails alone and leaves no trace', async () => {
  const [stream, runner] = [newStream(), rig.newRunner()];
  const halfGood = () => ({
    events: ['fine', 'poison'].map((note) => ({ type: 'Added', data: { note } })),
    reply: 0,
  });
  const results = await Promise.allSettled([
    runner.decide(stream, ORIGIN, add()),
    runner.decide(stream, ORIGIN, () => JSON.parse('{')),
    runner.decide(stream, ORIGIN, halfGood),
    runner.decide(stream, ORIGIN, add(1n)),
    runner.decide(stream, ORIGIN, add()),
  ]);
  expect(results.map((result) => 'value' in result && result.value.reply)).toEqual([
    1,
    false,
    false,
    false,
    2,
  ]);
  expect((await rig.newRunner().read(stream)).state.total).toBe(2n);
});

test('a batch is split at 1 MiB, and a command that alone is larger is refused', async () => {
  const [stream, runner] = [newStream(), rig.newRunner()];
  const lengths = [400_000, 400_000, 1_100_000, 400_000, 400_000, 1];
  const decided = await Promise.all(
    lengths.map((length) => runner.decide(stream, ORIGIN, add('x'.repeat(length)))),
  );
  const replies = decided.map(({ reply }) => (reply instanceof Refusal ? reply.code : reply));
  expect(replies).toEqual([1, 2, 'change_too_large', 3, 4, 5]);
});

test('two nodes keep one invariant, and none of their commands fails', async () => {
  const [stream, runners] = [newStream(), [rig.newRunner(), rig.newRunner()]];
  const replies = await Promise.all(
    times(20, async (n) => {
      const own = [];
      for (let i = 0; i < 15; i++) {
        own.push((await runners[n % 2]!.decide(stream, ORIGIN, add(n, 200))).reply);
      }
      return own;
    }),
  );
  const totals = replies.flat().filter((reply) => typeof reply === 'number');
  expect(totals.toSorted((a, b) => a - b)).toEqual(times(200, (n) => n + 1));
  expect(await rig.store.head(stream)).toBe(199);
});

test('a node that never stops writing lets a slower one have its turn', async () => {
  const [stream, busy] = [newStream(), rig.newRunner()];
  const slow = rig.newRunner({
    append: (...args) => setTimeout(30).then(() => rig.store.append(...args)),
  });
  let isDone = false;
  const writing = Promise.all(
    times(2, async () => {
      for (;;) {
        await busy.decide(stream, ORIGIN, add());
        if (isDone) return;
      }
    }),
  );
  const { reply } = await slow.decide(stream, ORIGIN, add()).finally(() => (isDone = true));
  await writing;
  expect(reply).toBeGreaterThan(1);
});

test('an answer that appends nothing is not given from stale state', async () => {
  const [stream, stale, other] = [newStream(), rig.newRunner(), rig.newRunner()];
  await stale.decide(stream, ORIGIN, add());
  await other.decide(stream, ORIGIN, add());
  const unlessTwo = (state: { total: bigint }) => ({
    events: [],
    reply: state.total === 2n ? 'fresh' : OVER_LIMIT,
  });
  expect((await stale.decide(stream, ORIGIN, unlessTwo)).reply).toBe('fresh');
});

test.each([
  ['before', false],
  ['after', true],
])('an append that fails %s it is stored ends up stored once', async (_when, isStored) => {
  const stream = newStream();
  const attempts: string[] = [];
  const runner = rig.newRunner({
    async append(name, revision, events) {
      attempts.push(`${revision} ${events[0]!.id}`);
      if (attempts.length > 1) return rig.store.append(name, revision, events);
      if (isStored) await rig.store.append(name, revision, events);
      throw new Error('connection lost');
    },
  });
  expect((await runner.decide(stream, ORIGIN, add())).reply).toBe(1);
  expect(attempts).toEqual([attempts[0], attempts[0]]);
  expect(await rig.store.head(stream)).toBe(0);
});

test('while the store is away nothing is acknowledged, and afterwards the state is right', async () => {
  const stream = newStream();
  let isAway = true;
  const runner = rig.newRunner({
    async append(...args) {
      const result = await rig.store.append(...args);
      if (isAway) throw new Error('no reply');
      return result;
    },
  });
  const unanswered = runner.decide(stream, ORIGIN, add());
  await expect(unanswered).rejects.toMatchObject(refusedWith('store_unavailable'));
  isAway = false;
  expect((await runner.decide(stream, ORIGIN, add())).reply).toBe(2);
});

test('a flood is turned away with 429, and an urgent command goes ahead of it', async () => {
  const [stream, runner] = [newStream(), rig.newRunner()];
  const flood = Promise.allSettled(
    times(2_500, () => runner.decide(stream, ORIGIN, add(), 'last')),
  );
  expect((await runner.decide(stream, ORIGIN, add())).reply).toBe(1);
  const turnedAway = (await flood).filter((result) => result.status === 'rejected');
  expect(turnedAway.map(({ reason }) => reason.refusal.status)).toEqual(Array(500).fill(429));
});

async function streamWithSnapshot() {
  const [stream, runner] = [newStream(), rig.newRunner()];
  // Data that looks like a snapshot's own encoding must come back as data.
  const note = { $map: [], list: ['bigint', '1'] };
  await Promise.all(times(5_200, () => runner.decide(stream, ORIGIN, add(note))));
  const saved = 'SELECT 1 FROM snapshots WHERE stream = $1';
  await eventually(async () => expect(await rig.database.query(saved, [stream])).toHaveLength(1));
  return { stream, live: (await runner.read(stream)).state };
}

test('a snapshot spares most of the replay, is ignored at another version, and stops a stream of another history', async () => {
  const { stream, live } = await streamWithSnapshot();
  const eventsReadAt = async (version: string) => {
    let count = 0;
    const read = async (...args: Parameters<typeof rig.store.read>) => {
      const events = await rig.store.read(...args);
      count += events.length;
      return events;
    };
    expect((await rig.newRunner({ read }, version).read(stream)).state).toEqual(live);
    return count;
  };
  expect(await eventsReadAt('1')).toBeLessThan(300);
  await rig.database.query("UPDATE snapshots SET hash = 'other' WHERE stream = $1", [stream]);
  await expect(rig.newRunner().read(stream)).rejects.toMatchObject(refusedWith('log_damaged'));
  expect(await eventsReadAt('2')).toBeGreaterThanOrEqual(5_200);
});

test('a node that lets go of a stream leaves nothing to replay, and nothing of a deleted one', async () => {
  const [idle, stopped, deleted, runner] = [newStream(), newStream(), newStream(), rig.newRunner()];
  const write = (stream: string) =>
    Promise.all(times(100, () => runner.decide(stream, ORIGIN, add())));
  const savedRevisions = async () => {
    const saved = 'SELECT stream, revision::int FROM snapshots WHERE stream = ANY($1)';
    const rows = await rig.database.query(saved, [[idle, stopped, deleted]]);
    return Object.fromEntries(rows.map(Object.values));
  };
  await write(idle);
  rig.clock.advance(11 * 60_000);
  await Promise.all([write(stopped), write(deleted)]);
  await runner.tidy();
  expect([runner.peek(idle), await savedRevisions()]).toEqual([undefined, { [idle]: 99 }]);
  await rig.store.delete(deleted);
  await runner.stop();
  expect(await savedRevisions()).toEqual({ [idle]: 99, [stopped]: 99 });
});

test("a snapshot's large maps are parsed at their first use, and come back whole", () => {
  const large = (value: unknown) => Map(times(40, () => [`line\n${randomUUID()}`, value]));
  const state = {
    a: large({ b: large(1n) }),
    inList: [large(null)],
    list: times(40, () => 3n),
    small: Map({ c: [2n, 'Чай 😀'] }),
  };
  const text = stateToText(state);
  expect(stateFromText(text)).toEqual(state);
  const cutShort = stateFromText<typeof state>(text.slice(0, text.indexOf('\n')));
  expect(cutShort.small).toEqual(state.small);
  expect(() => cutShort.a).toThrow('unexpected end of file');
  const rows = times(1_000, () => ({ status: 'pending', reason: 'Spend is ahead of the plan' }));
  expect(stateToText({ rows }).length).toBeLessThan(JSON.stringify(rows).length / 10);
});

test('a log that was rolled back under a running node stops the stream', async () => {
  const [stream, runner] = [newStream(), rig.newRunner()];
  for (const note of [1, 2, 3]) await runner.decide(stream, ORIGIN, add(note));
  await rig.database.query('DELETE FROM events WHERE stream = $1 AND revision = 2', [stream]);
  await rig.database.query('UPDATE stream_heads SET revision = 1 WHERE stream = $1', [stream]);
  for (const attempt of [1, 2]) {
    const next = runner.decide(stream, ORIGIN, add(attempt));
    await expect(next).rejects.toMatchObject(refusedWith('log_damaged'));
  }
  expect(await rig.store.head(stream)).toBe(1);
});
