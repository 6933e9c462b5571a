import { Connection, type Sql } from '#libs/database';
import { pause, SECOND_MS } from '#libs/kernel';

const LOCK = "hashtextextended('presence', 0)";
const NAME_PREFIX = 'countersign, sealing with ';
const RETURN_AFTER_MS = SECOND_MS / 4;

const RESTORE_RUNNING = 'A restore is running on this database. Wait for it to finish.';
const RESTORE_UNFINISHED =
  'A restore was interrupted, so the data is incomplete. Run `countersign restore` again.';
const IN_USE =
  'A server or another command is using this database. Stop every one, and then try again.';

async function tryLock(connection: Connection, kind: 'lock' | 'lock_shared'): Promise<boolean> {
  const query = `SELECT 1 WHERE pg_try_advisory_${kind}(${LOCK})`;
  return (await connection.query(query)).length > 0;
}

async function enter(databaseUrl: string, sealingKey: string): Promise<Connection> {
  const connection = await Connection.open(databaseUrl);
  try {
    if (!(await tryLock(connection, 'lock_shared'))) throw new Error(RESTORE_RUNNING);
    if (await hasUnfinishedRestore(connection)) throw new Error(RESTORE_UNFINISHED);
    const name = NAME_PREFIX + sealingKey;
    await connection.query("SELECT set_config('application_name', $1, false)", [name]);
    return connection;
  } catch (error) {
    await connection.close();
    throw error;
  }
}

export const hasUnfinishedRestore = async (sql: Sql): Promise<boolean> =>
  (await sql.query("SELECT 1 WHERE to_regclass('unfinished_restore') IS NOT NULL")).length > 0;

/**
 * Shows that this process uses the database, and which key it seals with, so that neither a restore
 * nor a rotation can go wrong beneath it. Gives what ends that. A dead process leaves no trace.
 */
export async function announcePresence(
  databaseUrl: string,
  sealingKey: string,
): Promise<() => Promise<void>> {
  let connection = await enter(databaseUrl, sealingKey);
  const leaving = new AbortController();
  const staying = (async (): Promise<void> => {
    for (;;) {
      await connection.ended;
      await pause(RETURN_AFTER_MS, leaving.signal);
      if (leaving.signal.aborted) return;
      // PostgreSQL has restarted, or still is. The pools report that.
      connection = await enter(databaseUrl, sealingKey).catch(() => connection);
      if (leaving.signal.aborted) return connection.close();
    }
  })();
  return async () => {
    leaving.abort();
    await Promise.all([connection.close(), staying]);
  };
}

export async function sealingKeysInUse(sql: Sql): Promise<string[]> {
  const rows = await sql.query<{ name: string }>(
    `SELECT DISTINCT application_name AS name FROM pg_stat_activity
     WHERE datname = current_database() AND starts_with(application_name, $1)`,
    [NAME_PREFIX],
  );
  return rows.map(({ name }) => name.slice(NAME_PREFIX.length));
}

/** Refuses while any process is present, and lets none in until the work is done. */
export const whileAlone = <Result>(
  databaseUrl: string,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> =>
  Connection.use(databaseUrl, async (connection) => {
    if (!(await tryLock(connection, 'lock'))) throw new Error(IN_USE);
    return work(connection);
  });
