import type { Database, Sql } from '#libs/database';
import { inBatches } from '#libs/kernel';
import type { StreamHead } from '../event-store.js';
import { UnusableStoreError } from '../store-choice.js';
import { DELETED, listHeads } from '../stream-heads.js';
import type { EventStoreDbClient } from './client.js';
import { forgetPlace, loadPlace } from './place.js';

const HEADS_AT_ONCE = 64;

const SEEN_BY_CONSUMERS = `
  SELECT stream, max(seen.revision)::float8 AS revision
  FROM checkpoints AS seen LEFT JOIN stream_heads AS head USING (stream)
  WHERE seen.revision > coalesce(head.revision, -1) AND coalesce(head.revision, 0) >= 0
  GROUP BY stream`;

async function assertHolds(client: EventStoreDbClient, seen: readonly StreamHead[]): Promise<void> {
  for (const some of inBatches(seen, HEADS_AT_ONCE)) {
    const heads = await Promise.all(some.map(({ stream }) => client.lastRevision(stream)));
    for (const [index, { stream, revision }] of some.entries()) {
      const head = heads[index] as number;
      if (head >= revision || head === DELETED) continue;
      throw new UnusableStoreError(
        `The EventStoreDB that EVENTSTORE_URL names is behind the read models: it has ${head + 1} of the ` +
          `${revision + 1} events of ${stream}. Name the server that holds this deployment's events.`,
      );
    }
  }
}

/**
 * `$all` has one order, so a server that holds the last event that the heads took in holds every
 * earlier one. That leaves only the few streams on which a consumer ran ahead of the heads.
 */
export async function assertNotBehind(client: EventStoreDbClient, sql: Sql): Promise<void> {
  const place = await loadPlace(sql);
  await assertHolds(client, await sql.query<StreamHead>(SEEN_BY_CONSUMERS));
  if (place && (await client.holds(place))) return;
  await assertHolds(client, await listHeads(sql));
  // Another server has the same streams at other positions, or that event was scavenged.
  await forgetPlace(sql);
}

/** `$all` gives them again. The checkpoints stay, so a server still refuses a store that is behind. */
export const forgetHeads = (database: Database): Promise<void> =>
  database.transaction(async (sql) => {
    await forgetPlace(sql);
    await sql.query('DELETE FROM stream_heads WHERE revision >= 0');
  });
