import { columnsOf, type Sql } from '#libs/database';
import type { Link } from '../store/chain.js';

export interface Checkpoint extends Link {
  readonly consumer: string;
  /** When to visit the stream even if it has no new events. */
  readonly dueAtMs: number | null;
  /** Why the consumer is parked on this stream, if it is. */
  readonly error: string | null;
}

export interface StreamCheckpoint extends Checkpoint {
  readonly stream: string;
}

const COLUMNS = 'consumer, revision::float8, hash, due_at_ms::float8 AS "dueAtMs", error';

/** How far each consumer has come, per stream: a global position could skip a late commit. */
export class Checkpoints {
  constructor(private readonly sql: Sql) {}

  of(stream: string): Promise<Checkpoint[]> {
    return this.sql.query(`SELECT ${COLUMNS} FROM checkpoints WHERE stream = $1`, [stream]);
  }

  ofAll(streams: readonly string[], consumers: readonly string[]): Promise<StreamCheckpoint[]> {
    return this.sql.query(
      `SELECT stream, ${COLUMNS} FROM checkpoints WHERE stream = ANY($1) AND consumer = ANY($2)`,
      [streams, consumers],
    );
  }

  /** Never moves back, so a slow node cannot undo a faster one's work. Locks rows in order. */
  async saveAll(checkpoints: readonly StreamCheckpoint[]): Promise<void> {
    if (checkpoints.length === 0) return;
    await this.sql.query(
      `INSERT INTO checkpoints AS saved (stream, consumer, revision, hash, due_at_ms, error)
       SELECT * FROM unnest(
         $1::text[], $2::text[], $3::bigint[], $4::text[], $5::bigint[], $6::text[]) ORDER BY 1, 2
       ON CONFLICT (stream, consumer) DO UPDATE SET (revision, hash, due_at_ms, error) =
         (excluded.revision, excluded.hash, excluded.due_at_ms, excluded.error)
         WHERE saved.revision <= excluded.revision`,
      columnsOf(checkpoints, ['stream', 'consumer', 'revision', 'hash', 'dueAtMs', 'error']),
    );
  }
}
