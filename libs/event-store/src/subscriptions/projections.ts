import { setTimeout } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import type { Database, Sql } from '#libs/database';
import { type Clock, type Recorded, Refusal, RefusalError, SECOND_MS } from '#libs/kernel';
import { chainStart, type EventPage, type Link, readAfter } from '../store/chain.js';
import { type EventStore, NO_STREAM } from '../store/event-store.js';
import type { RecentAppends } from '../store/recent-appends.js';
import { Backlog, type Waiting } from './backlog.js';
import { Checkpoints, type StreamCheckpoint } from './checkpoints.js';
import type { Crew } from './crew.js';
import { Subscription } from './subscription.js';

const RETRY_PARKED_AFTER_MS = 10 * SECOND_MS;
const QUERY_WAIT_MS = 2 * SECOND_MS;
const QUERY_POLL_MS = 20;
// A stream with a long backlog gives way to the others this often.
const MAX_PAGES_PER_VISIT = 20;
// A stream that is further behind is visited alone, so that it holds up no others.
const MAX_EVENTS_IN_COMPANY = 100;

const BEHIND = new Refusal(
  503,
  'read_model_behind',
  'This list is still catching up with recent changes. Try again shortly.',
  1,
);

/** Keeps a read model. It only writes rows, so running it again from the start fires no effects. */
export interface Projection {
  readonly name: string;
  /** The tables that it alone fills. Each has a `tenant_id`, by which a rebuild empties it. */
  readonly tables: readonly string[];
  /** `id` is the stream's name without its prefix. */
  apply(sql: Sql, id: string, events: readonly Recorded[]): Promise<void>;
  /** For one that writes on every call: many streams' rows in one statement. See `inBulk`. */
  applyAll?(sql: Sql, streams: readonly StreamEvents[]): Promise<void>;
}

export interface StreamEvents {
  readonly id: string;
  readonly events: readonly Recorded[];
}

export const inBulk = (
  applyAll: NonNullable<Projection['applyAll']>,
): Pick<Projection, 'apply' | 'applyAll'> => ({
  apply: (sql, id, events) => applyAll(sql, [{ id, events }]),
  applyAll,
});

interface Parts {
  readonly streamPrefix: string;
  readonly projections: readonly Projection[];
  readonly store: EventStore;
  readonly recent: RecentAppends;
  readonly database: Database;
  readonly clock: Clock;
}

const streamsOf = (waiting: readonly Waiting[]): string[] => waiting.map(({ stream }) => stream);

/** Resolves to the streams that are now this transaction's. Another node is projecting the rest. */
async function begin(sql: Sql, streams: readonly string[]): Promise<Set<string>> {
  // Rows and checkpoints are lost together or not at all, and the log can make them again. A node
  // that is paused here loses its locks about when it loses its share of the streams.
  await sql.query(
    "SET LOCAL synchronous_commit = off; SET LOCAL idle_in_transaction_session_timeout = '5s'",
  );
  const locked = await sql.query<{ stream: string }>(
    `SELECT stream FROM unnest($1::text[]) AS stream
     WHERE pg_try_advisory_xact_lock(hashtextextended('project:' || stream, 0))`,
    [streams],
  );
  return new Set(locked.map(({ stream }) => stream));
}

/** Feeds projections from the stored log, moving each checkpoint in the same commit as its rows. */
export class Projections {
  readonly names: readonly string[];
  readonly subscription: Subscription;
  private readonly logger = new Logger('Projections');
  private readonly checkpoints: Checkpoints;

  constructor(private readonly parts: Parts) {
    const { projections, database, streamPrefix, clock } = parts;
    this.names = projections.map((projection) => projection.name);
    this.checkpoints = new Checkpoints(database);
    this.subscription = new Subscription({
      name: 'Projections',
      backlog: new Backlog(database, streamPrefix, this.names),
      clock,
      visit: (stream) => this.project(stream),
      // Visiting each alone finds the stream at fault, and parks only that one.
      visitTogether: async (waiting) =>
        waiting.length === 1
          ? streamsOf(waiting)
          : database
              .transaction((sql) => this.projectTogether(sql, waiting))
              .catch(() => streamsOf(waiting)),
    });
  }

  start(crew: Crew): void {
    this.subscription.start(crew);
  }

  stop(): Promise<void> {
    return this.subscription.stop();
  }

  /** Waits until the read model holds all that the store does now, so callers see their writes. */
  async caughtUp({ name }: Projection, stream: string): Promise<void> {
    const head = await this.parts.store.head(stream);
    const deadlineMs = performance.now() + QUERY_WAIT_MS;
    for (;;) {
      const saved = (await this.checkpoints.of(stream)).find(({ consumer }) => consumer === name);
      if ((saved?.revision ?? NO_STREAM) >= head) return;
      if (performance.now() >= deadlineMs) throw new RefusalError(BEHIND);
      const pause = setTimeout(QUERY_POLL_MS);
      await (saved?.error ? pause : Promise.race([this.subscription.visit(stream), pause]));
    }
  }

  private async project(stream: string): Promise<void> {
    for (let pages = 0; pages < MAX_PAGES_PER_VISIT; pages++) {
      const left = await this.parts.database.transaction((sql) => this.projectPage(sql, stream));
      if (left === 'taken') await setTimeout(QUERY_POLL_MS);
      if (left !== 'more') return;
    }
  }

  /** One commit for many streams. It takes only those on which all projections stand together. */
  private async projectTogether(sql: Sql, waiting: readonly Waiting[]): Promise<string[]> {
    const { projections, store, recent, streamPrefix } = this.parts;
    const locked = await begin(sql, streamsOf(waiting));
    const checkpoints = new Checkpoints(sql);
    const saved = await checkpoints.ofAll([...locked], this.names);
    const pages: (EventPage & { stream: string; id: string })[] = [];
    const rest: string[] = [];
    for (const { stream, head } of waiting.filter((each) => locked.has(each.stream))) {
      const own = saved.filter((checkpoint) => checkpoint.stream === stream);
      const from: Link = own[0] ?? chainStart(stream);
      const inStep = own.filter(({ hash, error }) => hash === from.hash && error === null);
      const isInStep = own.length === 0 || inStep.length === projections.length;
      if (!isInStep || head - from.revision > MAX_EVENTS_IN_COMPANY) {
        rest.push(stream);
        continue;
      }
      const page = recent.takeAfter(from) ?? (await readAfter(store, stream, from));
      pages.push({ ...page, stream, id: stream.slice(streamPrefix.length) });
    }
    for (const projection of projections) {
      if (projection.applyAll) await projection.applyAll(sql, pages);
      else for (const { id, events } of pages) await projection.apply(sql, id, events);
    }
    await checkpoints.saveAll(
      pages.flatMap(({ stream, last }) =>
        this.names.map((consumer) => ({ ...last, stream, consumer, dueAtMs: null, error: null })),
      ),
    );
    return rest;
  }

  private async projectPage(sql: Sql, stream: string): Promise<'more' | 'done' | 'taken'> {
    const { projections, store, recent, clock, streamPrefix } = this.parts;
    if (!(await begin(sql, [stream])).has(stream)) return 'taken';
    const checkpoints = new Checkpoints(sql);
    const saved = await checkpoints.of(stream);
    const pagesByStart = new Map<string, EventPage>();
    const reached: StreamCheckpoint[] = [];
    let hasMore = false;

    for (const projection of projections) {
      const consumer = projection.name;
      const checkpoint = saved.find((candidate) => candidate.consumer === consumer);
      if ((checkpoint?.dueAtMs ?? 0) > clock.nowMs()) continue;
      const from: Link = checkpoint ?? chainStart(stream);
      await sql.query('SAVEPOINT projection');
      try {
        const page =
          pagesByStart.get(from.hash) ??
          recent.takeAfter(from) ??
          (await readAfter(store, stream, from));
        pagesByStart.set(from.hash, page);
        await projection.apply(sql, stream.slice(streamPrefix.length), page.events);
        reached.push({ stream, consumer, dueAtMs: null, error: null, ...page.last });
        hasMore ||= page.isFull;
      } catch (error) {
        await sql.query('ROLLBACK TO SAVEPOINT projection');
        const dueAtMs = clock.nowMs() + RETRY_PARKED_AFTER_MS;
        reached.push({ ...from, stream, consumer, dueAtMs, error: String(error) });
        this.logger.error({ msg: 'Consumer parked', alert: true, consumer, stream, error });
      }
    }
    await checkpoints.saveAll(reached);
    return hasMore ? 'more' : 'done';
  }
}
