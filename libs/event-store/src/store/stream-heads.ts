import type { Database, Sql } from '#libs/database';
import type { StreamHead } from './event-store.js';

/** They describe this database's own store. A backup leaves them out, and reaches the log through the port. */
export const STORE_TABLES: readonly string[] = [
  'events',
  'stream_heads',
  'snapshots',
  'milestones',
  'event_store',
  'event_store_place',
  'store_copy_progress',
];

/** A deleted stream keeps its row with this revision, which no append can expect. */
export const DELETED = -2;

/** SQL, about the stream in `$1`: a node that still holds its state must not write that back. */
export const IS_NOT_DELETED = `NOT EXISTS (
  SELECT FROM stream_heads WHERE stream = $1::text AND revision = ${DELETED})`;

export const listHeads = (sql: Sql): Promise<StreamHead[]> =>
  sql.query(
    'SELECT stream, revision::float8 FROM stream_heads WHERE revision >= 0 ORDER BY stream',
  );

export const listDeleted = async (sql: Sql): Promise<string[]> =>
  (
    await sql.query<{ stream: string }>(
      `SELECT stream FROM stream_heads WHERE revision = ${DELETED}`,
    )
  ).map(({ stream }) => stream);

/** Both stores need this: after a move to EventStoreDB, PostgreSQL still holds the older events. */
export const eraseStream = (database: Database, stream: string): Promise<void> =>
  database.transaction(async (sql) => {
    // The head goes first: that waits for an append in flight, whose events are then seen.
    await sql.query(
      `INSERT INTO stream_heads (stream, revision, previous_revision) VALUES ($1, $2, $2)
       ON CONFLICT (stream) DO UPDATE SET revision = $2`,
      [stream, DELETED],
    );
    for (const table of ['events', 'snapshots', 'milestones', 'checkpoints']) {
      await sql.query(`DELETE FROM ${table} WHERE stream = $1`, [stream]);
    }
  });
