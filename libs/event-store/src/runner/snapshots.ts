import type { Sql } from '#libs/database';
import type { Link } from '../store/chain.js';
import { IS_NOT_DELETED } from '../store/stream-heads.js';
import type { Folded } from './aggregate.js';
import { stateFromLines, stateToText, storedVersionOf } from './state-text.js';

/** A cache: deleting any row costs only a longer load. */
export class Snapshots {
  constructor(private readonly sql: Sql) {}

  async load<State>(stream: string, version: string): Promise<Folded<State> | undefined> {
    // A row for each line arrives in half the time that one long value takes.
    const rows = await this.sql.query<Link & { line: string }>(
      `SELECT revision::float8, hash, unnest(lines) AS line FROM snapshots
       WHERE stream = $1 AND version = $2`,
      [stream, storedVersionOf(version)],
    );
    if (!rows[0]) return undefined;
    const { revision, hash } = rows[0];
    return { revision, hash, state: stateFromLines<State>(rows.map(({ line }) => line)) };
  }

  /** Resolves to the snapshot's length. A node whose state is stale replaces no newer one. */
  async save<State>(stream: string, version: string, folded: Folded<State>): Promise<number> {
    const state = stateToText(folded.state);
    await this.sql.query(
      `INSERT INTO snapshots AS saved (stream, version, revision, hash, lines)
       SELECT $1, $2, $3, $4, string_to_array($5, chr(10)) WHERE ${IS_NOT_DELETED}
       ON CONFLICT (stream) DO UPDATE SET version = $2, revision = $3, hash = $4, lines = excluded.lines
         WHERE saved.version <> $2 OR saved.revision < $3`,
      [stream, storedVersionOf(version), folded.revision, folded.hash, state],
    );
    return state.length;
  }
}
