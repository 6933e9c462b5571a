import pg from 'pg';
import { columnsOf, type Database, takeRows } from '#libs/database';
import {
  type AppendResult,
  assertAppendable,
  DeletedStreamError,
  type EventStore,
  InvalidAppendError,
  type NewEvent,
  NO_STREAM,
  type StoredEvent,
  type StreamHead,
} from './event-store.js';
import { DELETED, eraseStream, listHeads } from './stream-heads.js';

const MAX_STREAMS_PER_COMMIT = 64;
const MAX_COMMITS_IN_FLIGHT = 2;

// JSON cannot hold this character raw. Joining on it is far cheaper than quoting an array.
const SEPARATOR = '\x1e';

// One statement is one commit. Heads are locked in stream order, so two nodes cannot deadlock, and
// a stream whose head is not the expected one is left out without failing the others.
const APPEND = `
  WITH moved AS (
    INSERT INTO stream_heads AS head (stream, previous_revision, revision)
    SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[]) AS wanted (stream, expected, last)
    WHERE expected = ${NO_STREAM} OR EXISTS (SELECT FROM stream_heads WHERE stream = wanted.stream)
    ORDER BY stream COLLATE "C"
    ON CONFLICT (stream) DO UPDATE
      SET revision = excluded.revision, previous_revision = excluded.previous_revision
      WHERE head.revision = excluded.previous_revision
    RETURNING stream
  ), stored AS (
    INSERT INTO events (stream, revision, id, type, body, hash)
    SELECT stream, revision::bigint, id::uuid, type, body, hash
    FROM ROWS FROM (${[4, 5, 6, 7, 8, 9].map((n) => `string_to_table($${n}, $10)`).join()})
      AS event (stream, revision, id, type, body, hash)
    WHERE stream IN (SELECT stream FROM moved)
  )
  SELECT stream FROM moved`;

interface Append {
  readonly stream: string;
  readonly expectedRevision: number;
  readonly events: readonly NewEvent[];
  readonly resolve: (headMoved: boolean) => void;
  readonly reject: (error: unknown) => void;
}

const isBadData = (error: unknown): error is pg.DatabaseError =>
  error instanceof pg.DatabaseError && /^2[23]/.test(error.code ?? '');

/** Appends that arrive while others are committing are merged, so that many share one fsync. */
export class PostgresEventStore implements EventStore {
  private waiting: Append[] = [];
  private commitsInFlight = 0;

  constructor(protected readonly database: Database) {}

  async append(
    stream: string,
    expectedRevision: number,
    events: readonly NewEvent[],
  ): Promise<AppendResult> {
    assertAppendable(events);
    if (events.some(({ body }) => body.includes(SEPARATOR))) {
      throw new InvalidAppendError("An event's body is not JSON");
    }
    const headMoved = await new Promise<boolean>((resolve, reject) => {
      this.waiting.push({ stream, expectedRevision, events, resolve, reject });
      if (this.commitsInFlight < MAX_COMMITS_IN_FLIGHT) void this.commitWaiting();
    });
    if (headMoved) return 'appended';
    const stored = await this.read(stream, expectedRevision + 1, events.length);
    if (stored.length === 0 && (await this.savedHead(stream)) === DELETED) {
      throw new DeletedStreamError(stream);
    }
    return events.every(({ id }, index) => stored[index]?.id === id) ? 'appended' : 'conflict';
  }

  async read(stream: string, fromRevision: number, maxCount: number): Promise<StoredEvent[]> {
    const result = await this.database.pool.query<StoredEvent>({
      name: 'read-events',
      text: `SELECT revision::float8, id, type, body, hash FROM events
             WHERE stream = $1 AND revision >= $2 AND revision < $3 ORDER BY events.revision`,
      values: [stream, fromRevision, fromRevision + maxCount],
    });
    return takeRows(result);
  }

  async head(stream: string): Promise<number> {
    return Math.max(await this.savedHead(stream), NO_STREAM);
  }

  heads(): Promise<StreamHead[]> {
    return listHeads(this.database);
  }

  delete(stream: string): Promise<void> {
    return eraseStream(this.database, stream);
  }

  private async savedHead(stream: string): Promise<number> {
    const { rows } = await this.database.pool.query<{ revision: string }>({
      name: 'read-head',
      text: 'SELECT revision FROM stream_heads WHERE stream = $1',
      values: [stream],
    });
    return Number(rows[0]?.revision ?? NO_STREAM);
  }

  private async commitWaiting(): Promise<void> {
    this.commitsInFlight++;
    while (this.waiting.length > 0) await this.commit(this.takeOnePerStream());
    this.commitsInFlight--;
  }

  private takeOnePerStream(): Append[] {
    const taken = new Map<string, Append>();
    this.waiting = this.waiting.filter((append) => {
      if (taken.size >= MAX_STREAMS_PER_COMMIT || taken.has(append.stream)) return true;
      taken.set(append.stream, append);
      return false;
    });
    return [...taken.values()];
  }

  private async commit(appends: readonly Append[]): Promise<void> {
    try {
      const moved = await this.insert(appends);
      for (const append of appends) append.resolve(moved.has(append.stream));
    } catch (error) {
      if (isBadData(error) && appends.length > 1) {
        // One stream's bad event must not fail the streams that it happened to be merged with.
        for (const append of appends) await this.commit([append]);
        return;
      }
      const failure = isBadData(error) ? new InvalidAppendError(error.message) : error;
      for (const append of appends) append.reject(failure);
    }
  }

  private async insert(appends: readonly Append[]): Promise<Set<string>> {
    const events = appends.flatMap((append) => append.events);
    const eventColumns = [
      appends.flatMap((append) => append.events.map(() => append.stream)),
      appends.flatMap((append) => append.events.map((_, n) => append.expectedRevision + 1 + n)),
      ...columnsOf(events, ['id', 'type', 'body', 'hash']),
    ];
    const { rows } = await this.database.pool.query<{ stream: string }>({
      name: 'append-events',
      text: APPEND,
      values: [
        ...columnsOf(appends, ['stream', 'expectedRevision']),
        appends.map((append) => append.expectedRevision + append.events.length),
        ...eventColumns.map((column) => column.join(SEPARATOR)),
        SEPARATOR,
      ],
    });
    return new Set(rows.map((row) => row.stream));
  }
}
