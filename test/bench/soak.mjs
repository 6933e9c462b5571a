import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { startLongLog } from './replay/long-log.mjs';
import { once, spreadOf } from './report.mjs';

const SAMPLE_EVERY_MS = 500;
const MOST_GROWTH = 1.1;
const MOST_LAG_MS = 1_000;
const MIB = 1024 * 1024;

// The age of the oldest event that some consumer has not yet seen.
const LAG = `
  SELECT coalesce(max(extract(epoch FROM now()) * 1000 - (body::json ->> 'atMs')::bigint), 0)::float8 AS ms
  FROM checkpoints, LATERAL (
    SELECT body FROM events
    WHERE stream = checkpoints.stream AND revision = checkpoints.revision + 1 LIMIT 1) AS unseen`;

/** Reads and approved writes at full speed for minutes, while memory and consumer lag are sampled. */
export async function soak(testbed, { minutes }) {
  if (process.env.EVENTSTORE_URL) throw new Error('The soak reads lag from the PostgreSQL store.');
  const log = await startLongLog(testbed);
  const database = new pg.Client(log.env.DATABASE_URL);
  await database.connect();
  testbed.defer(() => database.end());
  const endsAtMs = performance.now() + minutes * 60_000;
  const [memories, lags] = [[], []];

  async function sample() {
    while (performance.now() < endsAtMs) {
      memories.push((await log.server.ask({})).rss / MIB);
      lags.push((await database.query(LAG)).rows[0].ms);
      await setTimeout(SAMPLE_EVERY_MS);
    }
  }
  await Promise.all([sample(), log.growTo(Infinity, endsAtMs)]);

  const fifth = (n) =>
    spreadOf(memories.slice(((n - 1) * memories.length) / 5, (n * memories.length) / 5));
  console.error(`median lag ${spreadOf(lags).median.toFixed(0)} ms`);
  return [
    {
      name: 'soak-memory',
      goal: MOST_GROWTH,
      unit: 'MiB',
      pairs: [{ ours: fifth(5), peer: fifth(2) }],
    },
    {
      name: 'soak-lag',
      goal: 1,
      unit: 'ms',
      pairs: [{ ours: once(Math.max(...lags)), peer: once(MOST_LAG_MS) }],
    },
  ];
}
