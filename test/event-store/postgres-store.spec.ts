import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Database, migrate } from '#libs/database';
import { PostgresEventStore } from '#libs/event-store';
import { migrations } from '#migrations';
import { NO_STREAM } from '../../libs/event-store/src/store/event-store.js';
import { createDatabase, createMigratedDatabase } from '../support/database.js';
import { newEvent, newStream, storeContract } from './store-contract.js';

let pools: Database[];
let stores: [PostgresEventStore, PostgresEventStore];

beforeAll(async () => {
  const url = await createMigratedDatabase();
  pools = [new Database(url, 4), new Database(url, 4)];
  stores = [new PostgresEventStore(pools[0]!), new PostgresEventStore(pools[1]!)];
});
afterAll(() => Promise.all(pools.map((pool) => pool.close())));

describe('the store contract', () => storeContract(() => stores));

test('streams that append together share commits, and each fails alone', async () => {
  const streams = Array.from({ length: 40 }, newStream);
  const results = await Promise.allSettled(
    streams.map((stream, n) => {
      const event = n === 20 ? { ...newEvent(), id: 'not a UUID' } : newEvent();
      return stores[0].append(stream, n === 30 ? 7 : NO_STREAM, [event]);
    }),
  );
  const outcomes = results.map((result) => ('value' in result ? result.value : 'rejected'));
  const odd: Record<number, string> = { 20: 'rejected', 30: 'conflict' };
  expect(outcomes).toEqual(streams.map((_, n) => odd[n] ?? 'appended'));

  const clean = Array.from({ length: 40 }, newStream);
  await Promise.all(clean.map((stream) => stores[0].append(stream, NO_STREAM, [newEvent()])));
  const commits = await pools[0]!.query(
    'SELECT DISTINCT xmin::text FROM events WHERE stream = ANY($1)',
    [clean],
  );
  expect(commits.length).toBeLessThanOrEqual(3);
});

test('two nodes that merge the same streams in opposite orders do not deadlock', async () => {
  const streams = Array.from({ length: 30 }, newStream);
  for (let revision = NO_STREAM; revision < 15; revision++) {
    const results = await Promise.all([
      ...streams.map((stream) => stores[0].append(stream, revision, [newEvent()])),
      ...streams.toReversed().map((stream) => stores[1].append(stream, revision, [newEvent()])),
    ]);
    expect(results.filter((result) => result === 'appended')).toHaveLength(streams.length);
  }
});

test('nodes that start together run each migration once', async () => {
  const url = await createDatabase();
  await Promise.all([1, 2, 3].map(() => migrate(url, migrations)));
  const database = new Database(url, 1);
  expect(await database.query('SELECT name FROM migrations')).toHaveLength(migrations.length);
  await database.close();
});
