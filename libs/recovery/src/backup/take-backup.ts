import { columnNames, Connection, type Table } from '#libs/database';
import { eventCountOf, type EventStore, listHeads, type StreamHead } from '#libs/event-store';
import type { Deployment, Progress } from '../deployment.js';
import { ordinaryTables } from '../ordinary-tables.js';
import { type EventsEntry, type RowsEntry, writeBackupFile } from './backup-file.js';

const PAGE_EVENTS = 1_000;
const MAX_PAGE_ROWS = 1_000;
const PAGE_BYTES = 4 * 1024 * 1024;

async function* rowsOf(connection: Connection, table: Table): AsyncGenerator<RowsEntry> {
  const columns = columnNames(table);
  const values = `ARRAY[${columns.map((name) => `${name}::text`).join()}]`;
  // A row may be a token or a whole report file.
  const [widest] = await connection.query<{ bytes: number | null }>(
    `SELECT max(pg_column_size(${values})) AS bytes FROM ${table.fullName}`,
  );
  const pageRows = Math.min(Math.ceil(PAGE_BYTES / (widest?.bytes ?? 1)), MAX_PAGE_ROWS);
  const query = `SELECT ${values} AS row FROM ${table.fullName}`;
  for await (const page of connection.pages<{ row: (string | null)[] }>(query, pageRows)) {
    yield { table: table.name, columns, rows: page.map(({ row }) => row) };
  }
}

async function* eventsOf(
  store: EventStore,
  { stream, revision }: StreamHead,
): AsyncGenerator<EventsEntry> {
  for (let from = 0; from <= revision; from += PAGE_EVENTS) {
    const count = Math.min(PAGE_EVENTS, revision + 1 - from);
    const events = await store.read(stream, from, count);
    if (events.length < count) {
      throw new Error(`${stream} lacks events. If it was deleted just now, take the backup again.`);
    }
    yield { stream, events };
  }
}

/**
 * The tables as they were at one moment, and each stream up to that moment. Events never change, so
 * they need no snapshot: only their heads do.
 */
export function takeBackup(
  deployment: Deployment,
  path: string,
  files: Record<string, string>,
  progress: Progress,
): Promise<{ eventCount: number; rowCount: number }> {
  const { databaseUrl, store, isStoreInDatabase, clock } = deployment;
  return Connection.use(databaseUrl, async (connection) => {
    await connection.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
    const takenAtMs = clock.nowMs();
    const tables = await ordinaryTables(connection, deployment);
    // Another store's heads are read just after the snapshot, so no row is ahead of the log.
    const heads = await (isStoreInDatabase ? listHeads(connection) : store.heads());
    const applied = await connection.query<{ name: string }>('SELECT name FROM migrations');
    const totalEvents = eventCountOf(heads);
    const counts = { eventCount: 0, rowCount: 0 };

    async function* entries(): AsyncGenerator<RowsEntry | EventsEntry> {
      for (const table of tables) {
        for await (const entry of rowsOf(connection, table)) {
          counts.rowCount += entry.rows.length;
          yield entry;
        }
      }
      await connection.query('COMMIT');
      for (const head of heads) {
        for await (const entry of eventsOf(store, head)) {
          progress('Saving events', (counts.eventCount += entry.events.length), totalEvents);
          yield entry;
        }
      }
    }
    const migrations = applied.map(({ name }) => name);
    await writeBackupFile(path, { takenAtMs, migrations, files }, entries());
    return counts;
  });
}
