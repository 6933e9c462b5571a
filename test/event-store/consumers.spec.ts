import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { Logger } from '@nestjs/common';
import { Checkpoints, type Projection, Projections, RecentAppends, Sagas } from '#libs/event-store';
import { HOUR_MS, MINUTE_MS } from '#libs/kernel';
import { eventually } from '../support/eventually.js';
import { add, type Counter, ORIGIN, useCounters } from './counter.js';

const rig = useCounters();
const stops: (() => Promise<void>)[] = [];
let streamPrefix = '';

beforeAll(async () => {
  Logger.overrideLogger(false);
  await rig.database.query('CREATE TABLE seen (consumer text, id text, revision integer)');
});
afterEach(async () => {
  await Promise.all(stops.splice(0).map((stop) => stop()));
});

function newStreams(...ids: string[]) {
  streamPrefix = `${crypto.randomUUID()}-`;
  return ids.map((id) => streamPrefix + id);
}

const recorder = (name: string, fails = (_id: string) => false): Projection => ({
  name: streamPrefix + name,
  async apply(sql, id, events) {
    const revisions = events.map(({ revision }) => revision);
    await sql.query('INSERT INTO seen SELECT $1, $2, unnest($3::int[])', [
      this.name,
      id,
      revisions,
    ]);
    if (fails(id)) throw new Error('cannot project');
  },
});

async function seenBy({ name }: Projection, id: string) {
  const rows = await rig.database.query<{ revision: number }>(
    'SELECT revision FROM seen WHERE consumer = $1 AND id = $2 ORDER BY revision',
    [name, id],
  );
  return rows.map(({ revision }) => revision);
}

function startProjections(...projections: Projection[]) {
  // The first is on the writer's node. Any other sees only the store.
  const recent = stops.length === 0 ? rig.recent : new RecentAppends();
  const started = new Projections({ ...rig, recent, streamPrefix, projections });
  started.subscription.start();
  stops.push(() => started.subscription.stop());
  return started;
}

test('with no wake-up at all, two nodes project every event exactly once', async () => {
  const [stream] = newStreams('a');
  const projection = recorder('rows');
  startProjections(projection);
  startProjections(projection);
  const runner = rig.newRunner();
  const revisions = Array.from({ length: 2_500 }, (_, n) => n);
  await Promise.all(revisions.map(() => runner.decide(stream!, ORIGIN, add())));
  await eventually(async () => expect(await seenBy(projection, 'a')).toEqual(revisions));
});

test('a query sees a write that was acknowledged just before it', async () => {
  const [stream] = newStreams('a');
  const projection = recorder('rows');
  const [projections, runner] = [startProjections(projection), rig.newRunner()];
  for (let count = 1; count <= 10; count++) {
    await runner.decide(stream!, ORIGIN, add());
    await projections.caughtUp(projection, stream!);
    expect(await seenBy(projection, 'a')).toHaveLength(count);
  }
});

test('a failing event parks one consumer on one stream, and is never skipped', async () => {
  const [broken, healthy] = newStreams('broken', 'healthy');
  let isMended = false;
  const fragile = recorder('fragile', (id) => id === 'broken' && !isMended);
  const sturdy = recorder('sturdy');
  const [projections, runner] = [startProjections(fragile, sturdy), rig.newRunner()];
  for (const stream of [broken, broken, healthy]) await runner.decide(stream!, ORIGIN, add());

  await expect(projections.caughtUp(fragile, broken!)).rejects.toMatchObject({
    refusal: { status: 503, code: 'read_model_behind' },
  });
  expect(await seenBy(fragile, 'broken')).toEqual([]);
  expect(await seenBy(fragile, 'healthy')).toEqual([0]);
  expect(await seenBy(sturdy, 'broken')).toEqual([0, 1]);
  expect(await new Checkpoints(rig.database).of(broken!)).toContainEqual(
    expect.objectContaining({ consumer: fragile.name, error: 'Error: cannot project' }),
  );

  isMended = true;
  rig.clock.advance(MINUTE_MS);
  await eventually(async () => expect(await seenBy(fragile, 'broken')).toEqual([0, 1]));
});

/** Owes one more event, an hour after the time that the first one names. */
function startSaga(dispatched: string[], failures = 0) {
  const runner = rig.newRunner();
  class Finish {
    constructor(readonly id: string) {}
  }
  const saga = {
    name: 'finish',
    Command: Finish,
    tasks: ({ total, byNote }: Counter) =>
      total === 1n ? [{ subjectId: 'x', dueAtMs: Number(byNote.get('last')) + HOUR_MS }] : [],
  };
  const sagas = new Sagas({
    streamPrefix,
    sagas: [saga],
    runner,
    checkpoints: new Checkpoints(rig.database),
    clock: rig.clock,
    async dispatch({ id }) {
      if (dispatched.push(id) <= failures) throw new Error('try again');
      await runner.decide(streamPrefix + id, ORIGIN, add(null, 2));
    },
  });
  sagas.start();
  stops.push(() => sagas.stop());
  return sagas;
}

test('a stored deadline is met by a node that never saw the event, despite a failure', async () => {
  const [stream] = newStreams('a');
  const [early, late]: [string[], string[]] = [[], []];
  const first = startSaga(early);
  const atMs = rig.clock.nowMs();
  await rig.newRunner().decide(stream!, ORIGIN, add(atMs));
  await eventually(async () =>
    expect(await new Checkpoints(rig.database).of(stream!)).toMatchObject([
      { revision: 0, dueAtMs: atMs + HOUR_MS },
    ]),
  );
  await first.stop();

  startSaga(late, 1);
  rig.clock.advance(HOUR_MS);
  await eventually(async () => expect(await rig.store.head(stream!)).toBe(1));
  expect({ early, late }).toEqual({ early: [], late: ['a', 'a'] });
});
