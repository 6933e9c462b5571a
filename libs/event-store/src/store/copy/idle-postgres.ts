import { columnsOf } from '#libs/database';
import type { AppendResult, NewEvent } from '../event-store.js';
import { PostgresEventStore } from '../postgres-event-store.js';

/** PostgreSQL's events while EventStoreDB is the store. The heads are that store's, and are left alone. */
export class IdlePostgres extends PostgresEventStore {
  /** The copy reads back what it wrote, which is how it would find another event in the way. */
  override async append(
    stream: string,
    expectedRevision: number,
    events: readonly NewEvent[],
  ): Promise<AppendResult> {
    await this.database.query(
      `INSERT INTO events (stream, revision, id, type, body, hash)
       SELECT $1, $2 + nth, id, type, body, hash
       FROM unnest($3::uuid[], $4::text[], $5::text[], $6::text[])
         WITH ORDINALITY AS event (id, type, body, hash, nth)
       ON CONFLICT DO NOTHING`,
      [stream, expectedRevision, ...columnsOf(events, ['id', 'type', 'body', 'hash'])],
    );
    return 'appended';
  }
}
