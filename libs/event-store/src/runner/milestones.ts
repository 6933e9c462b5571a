import type { Sql } from '#libs/database';
import type { Link } from '../store/chain.js';
import { IS_NOT_DELETED } from '../store/stream-heads.js';
import type { Folded } from './aggregate.js';
import { stateFromText, stateToText, storedVersionOf } from './state-text.js';

const EVENTS_PER_STRETCH = 2_000;

/** A stream has at most one milestone in each stretch. */
export const stretchOf = ({ revision }: Link): number =>
  Math.floor(Math.max(revision, 0) / EVENTS_PER_STRETCH);

export interface Milestone<State> extends Folded<State> {
  /** The latest time of any event up to it. Nodes' clocks may differ, so it need not be the last's. */
  readonly latestMs: number;
}

const LINK = 'revision::float8, hash';
const LAST_BEFORE = 'stream = $1 AND latest_ms < $2';
const NEWEST = 'ORDER BY latest_ms DESC, stretch DESC LIMIT 1';

/** Places along a stream, with the time and the state there. A cache, as snapshots are. */
export class Milestones<State> {
  private readonly version: string;

  constructor(
    private readonly sql: Sql,
    aggregateVersion: string,
    /** What is worth keeping of a state. */
    private readonly abridge: (state: State) => { state: unknown; latestMs: number },
  ) {
    this.version = storedVersionOf(aggregateVersion);
  }

  /** Resolves to the length of the state that it keeps. */
  async save(stream: string, folded: Folded<State>): Promise<number> {
    const { state, latestMs } = this.abridge(folded.state);
    const text = stateToText(state);
    await this.sql.query(
      `INSERT INTO milestones AS saved (stream, stretch, version, revision, hash, latest_ms, state)
       SELECT $1, $2, $3, $4, $5, $6, $7 WHERE ${IS_NOT_DELETED}
       ON CONFLICT (stream, stretch) DO UPDATE
         SET (version, revision, hash, latest_ms, state) = ($3, $4, $5, $6, $7)
         WHERE saved.version <> $3`,
      [stream, stretchOf(folded), this.version, folded.revision, folded.hash, latestMs, text],
    );
    return text.length;
  }

  /** The last one up to which every event is earlier than that time. */
  async lastBefore<Kept>(stream: string, atMs: number): Promise<Milestone<Kept> | undefined> {
    const [row] = await this.sql.query<Milestone<string>>(
      `SELECT ${LINK}, latest_ms::float8 AS "latestMs", state FROM milestones
       WHERE ${LAST_BEFORE} AND version = $3 ${NEWEST}`,
      [stream, atMs, this.version],
    );
    return row && { ...row, state: stateFromText<Kept>(row.state) };
  }

  /** As `lastBefore`, without the state. */
  async linkBefore(stream: string, atMs: number): Promise<Link | undefined> {
    const text = `SELECT ${LINK} FROM milestones WHERE ${LAST_BEFORE} ${NEWEST}`;
    return (await this.sql.query<Link>(text, [stream, atMs]))[0];
  }

  /** The first one up to which some event is later than that time. */
  async linkAfter(stream: string, atMs: number): Promise<Link | undefined> {
    const text = `SELECT ${LINK} FROM milestones WHERE stream = $1 AND latest_ms > $2
      ORDER BY latest_ms, stretch LIMIT 1`;
    return (await this.sql.query<Link>(text, [stream, atMs]))[0];
  }
}
