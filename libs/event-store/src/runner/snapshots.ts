import { Map } from 'immutable';
import type { Sql } from '#libs/database';
import type { Link } from '../store/chain.js';
import type { Folded } from './aggregate.js';

// State never holds a NUL from outside, so no user's data can pose as one of these tags.
const BIGINT_TAG = '\0bigint';
const MAP_TAG = '\0map';

function tag(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (typeof original === 'bigint') return [BIGINT_TAG, String(original)];
  return Map.isMap(original) ? [MAP_TAG, [...original]] : value;
}

function untag(_key: string, value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  if (value[0] === BIGINT_TAG) return BigInt(value[1] as string);
  return value[0] === MAP_TAG ? Map(value[1] as [string, unknown][]) : value;
}

/** A cache: deleting any row costs only a longer load. */
export class Snapshots {
  constructor(private readonly sql: Sql) {}

  async load<State>(stream: string, version: string): Promise<Folded<State> | undefined> {
    const [row] = await this.sql.query<Link & { state: string }>(
      'SELECT revision::float8, hash, state FROM snapshots WHERE stream = $1 AND version = $2',
      [stream, version],
    );
    return row && { ...row, state: JSON.parse(row.state, untag) as State };
  }

  /** Resolves to the snapshot's length. */
  async save<State>(stream: string, version: string, folded: Folded<State>): Promise<number> {
    const state = JSON.stringify(folded.state, tag);
    await this.sql.query(
      `INSERT INTO snapshots (stream, version, revision, hash, state) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (stream) DO UPDATE SET version = $2, revision = $3, hash = $4, state = $5`,
      [stream, version, folded.revision, folded.hash, state],
    );
    return state.length;
  }
}
