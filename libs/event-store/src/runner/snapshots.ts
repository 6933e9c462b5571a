import type { Sql } from '#libs/database';
import type { Link } from '../store/chain.js';
import { IS_NOT_DELETED } from '../store/stream-heads.js';
import type { Folded } from './aggregate.js';
import { stateFromText, stateToText, storedVersionOf } from './state-text.js';

/** A cache: deleting any row costs only a longer load. */
export class Snapshots {
  constructor(private readonly sql: Sql) {}

  async load<State>(stream: string, version: string): Promise<Folded<State> | undefined> {
    const [row] = await this.sql.query<Link & { state: string }>(
      'SELECT revision::float8, hash, state FROM snapshots WHERE stream = $1 AND version = $2',
      [stream, storedVersionOf(version)],
    );
    return row && { ...row, state: stateFromText<State>(row.state) };
  }

  /** Resolves to the snapshot's length. A node whose state is stale replaces no newer one. */
  async save<State>(stream: string, version: string, folded: Folded<State>): Promise<number> {
    const state = stateToText(folded.state);
    await this.sql.query(
      `INSERT INTO snapshots AS saved (stream, version, revision, hash, state)
       SELECT $1, $2, $3, $4, $5 WHERE ${IS_NOT_DELETED}
       ON CONFLICT (stream) DO UPDATE SET version = $2, revision = $3, hash = $4, state = $5
         WHERE saved.version <> $2 OR saved.revision < $3`,
      [stream, storedVersionOf(version), folded.revision, folded.hash, state],
    );
    return state.length;
  }
}
