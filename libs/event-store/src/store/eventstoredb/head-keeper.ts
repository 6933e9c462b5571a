import { setTimeout } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import type { Database } from '#libs/database';
import { backOffMs, pause, SECOND_MS } from '#libs/kernel';
import { DELETED } from '../stream-heads.js';
import type { EventStoreDbClient } from './client.js';
import { advancePlace, isBefore, loadPlace, type Place } from './place.js';

const SAVE_EVERY_MS = 50;
const RETRY_MS = { first: 100, most: 2 * SECOND_MS };
const GIVE_UP_WHEN_STILL_MS = 30 * SECOND_MS;

/**
 * Keeps `stream_heads` from EventStoreDB's `$all`. Every node runs one, and needs no lock: each
 * starts at a saved place, saves a later one in the commit that moves the heads, and moves nothing back.
 */
export class HeadKeeper {
  private readonly logger = new Logger('EventStoreDB');
  private readonly stopping = new AbortController();
  private readonly running: Promise<unknown>;
  private unsaved = new Map<string, number>();
  private seen: Place | undefined;
  private saved: Place | undefined;

  constructor(
    private readonly client: EventStoreDbClient,
    private readonly database: Database,
    private readonly onSaved: (stream: string, revision: number) => void,
  ) {
    this.running = Promise.all([this.followUntilStopped(), this.saveUntilStopped()]);
  }

  /** Waits until the heads hold every append that was acknowledged before this call. */
  async caughtUp(): Promise<void> {
    const mark = await this.client.mark();
    let [last, movedAtMs] = [this.saved, performance.now()];
    while (!this.saved || isBefore(this.saved, mark)) {
      if (this.saved !== last) [last, movedAtMs] = [this.saved, performance.now()];
      if (this.stopping.signal.aborted || performance.now() - movedAtMs > GIVE_UP_WHEN_STILL_MS) {
        throw new Error("The subscription to EventStoreDB's $all is not moving");
      }
      await setTimeout(SAVE_EVERY_MS / 2);
    }
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async followUntilStopped(): Promise<void> {
    const { signal } = this.stopping;
    let failures = 0;
    while (!signal.aborted) {
      try {
        const from = this.seen ?? (await loadPlace(this.database));
        for await (const { place, stream, revision } of this.client.follow(from, signal)) {
          if (stream !== undefined) this.unsaved.set(stream, revision);
          this.seen = place;
          failures = 0;
        }
      } catch (error) {
        if (!signal.aborted) this.logger.warn({ msg: 'Subscription to $all lost', error });
      }
      await pause(backOffMs(RETRY_MS, failures++), signal);
    }
  }

  private async saveUntilStopped(): Promise<void> {
    while (!this.stopping.signal.aborted) {
      await pause(SAVE_EVERY_MS, this.stopping.signal);
      const { seen, unsaved } = this;
      if (!seen || seen === this.saved) continue;
      this.unsaved = new Map();
      try {
        await this.save(seen, unsaved);
        this.saved = seen;
        for (const [stream, revision] of unsaved) this.onSaved(stream, revision);
      } catch (error) {
        this.unsaved = new Map([...unsaved, ...this.unsaved]);
        this.logger.warn({ msg: 'Stream heads not saved', error });
        await pause(RETRY_MS.most, this.stopping.signal);
      }
    }
  }

  private save(place: Place, moved: ReadonlyMap<string, number>): Promise<void> {
    return this.database.transaction(async (sql) => {
      // The heads and their place are lost together or not at all, and $all can give them again.
      await sql.query('SET LOCAL synchronous_commit = off');
      // After a move back to PostgreSQL, the heads guard its appends, and are not this node's to set.
      const inUse = await sql.query(
        "SELECT FROM event_store WHERE kind = 'eventstoredb' FOR UPDATE",
      );
      if (inUse.length === 0) throw new Error('The deployment has moved to PostgreSQL');
      await sql.query(
        `INSERT INTO stream_heads AS head (stream, revision, previous_revision)
         SELECT stream, revision, revision - 1
         FROM unnest($1::text[], $2::bigint[]) AS moved (stream, revision)
         ON CONFLICT (stream) DO UPDATE SET revision = excluded.revision
           WHERE head.revision <> ${DELETED}
             AND (head.revision < excluded.revision OR excluded.revision = ${DELETED})`,
        [[...moved.keys()], [...moved.values()]],
      );
      await advancePlace(sql, place);
    });
  }
}
