import pLimit from 'p-limit';
import type { Sql } from '#libs/database';
import { BrokenChainError, type Link } from '../chain.js';
import {
  DeletedStreamError,
  eventCountOf,
  type EventStore,
  type StreamHead,
} from '../event-store.js';
import { type CopyEnd, copyStream, DivergedError } from './copy-stream.js';

const STREAMS_AT_ONCE = 32;

export interface CopyProgress {
  readonly streamCount: number;
  /** In the source, when the pass began. */
  readonly eventCount: number;
  readonly verifiedCount: number;
  readonly copiedCount: number;
}

export interface CopyPass extends CopyProgress {
  /** One line for each stream that could not be copied. */
  readonly problems: readonly string[];
  readonly hasDiverged: boolean;
}

/** Brings every stream of the target up to the source, from where the last pass left it. */
export async function copyPass(
  sql: Sql,
  source: EventStore,
  target: CopyEnd,
  onProgress: (progress: CopyProgress) => void,
): Promise<CopyPass> {
  const heads = await source.heads();
  const saved = await sql.query<Link & { stream: string }>(
    'SELECT stream, revision::float8, hash FROM store_copy_progress',
  );
  const links = new Map(saved.map(({ stream, ...link }) => [stream, link]));
  const pass = {
    streamCount: heads.length,
    eventCount: eventCountOf(heads),
    verifiedCount: 0,
    copiedCount: 0,
    problems: [] as string[],
    hasDiverged: false,
  };
  let outage: Error | undefined;

  async function copy(head: StreamHead): Promise<void> {
    const { stream } = head;
    let counted = 0;
    const countUpTo = (revision: number): void => {
      const count = Math.min(revision, head.revision) + 1;
      pass.verifiedCount += count - counted;
      counted = count;
      onProgress(pass);
    };
    async function onVerified({ revision, hash }: Link, copiedCount: number): Promise<void> {
      await sql.query(
        `INSERT INTO store_copy_progress (stream, revision, hash) VALUES ($1, $2, $3)
         ON CONFLICT (stream) DO UPDATE SET revision = $2, hash = $3`,
        [stream, revision, hash],
      );
      pass.copiedCount += copiedCount;
      countUpTo(revision);
    }
    if (outage) return;
    try {
      await copyStream({ source, target, head, verified: links.get(stream), onVerified });
      countUpTo(head.revision);
    } catch (error) {
      const isDiverged = error instanceof DivergedError || error instanceof DeletedStreamError;
      if (isDiverged || error instanceof BrokenChainError) pass.problems.push(error.message);
      else outage ??= error as Error;
      pass.hasDiverged ||= isDiverged;
    }
  }

  const limit = pLimit(STREAMS_AT_ONCE);
  await Promise.all(heads.map((head) => limit(copy, head)));
  if (outage) throw outage;
  return pass;
}
