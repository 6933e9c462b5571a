import { randomUUID } from 'node:crypto';
import { type EventDraft, type Origin, type Recorded, sha256 } from '#libs/kernel';
import { type EventStore, type NewEvent, NO_STREAM } from './event-store.js';

export const PAGE_EVENTS = 1_000;
const EVENT_VERSION = 1;

/** A place in a stream, with the hash that vouches for everything up to it. */
export interface Link {
  readonly revision: number;
  readonly hash: string;
}

export interface EventPage {
  readonly events: readonly Recorded[];
  readonly last: Link;
  readonly isFull: boolean;
}

export class BrokenChainError extends Error {
  constructor(stream: string, revision: number) {
    super(`The log of ${stream} does not match its hash chain at revision ${revision}`);
  }
}

/** The stream's name stands in for the first hash, so a chain holds in its own stream only. */
export const chainStart = (stream: string): Link => ({ revision: NO_STREAM, hash: stream });

const chainHash = (previous: Link, body: string): string => sha256(previous.hash + body);

export function chainEvent(
  previous: Link,
  { type, data }: EventDraft,
  { actor, cause }: Origin,
  atMs: number,
): { recorded: Recorded; stored: NewEvent } {
  const id = randomUUID();
  const revision = previous.revision + 1;
  const recorded = { id, revision, type, version: EVENT_VERSION, atMs, actor, cause, data };
  const body = JSON.stringify(recorded);
  return { recorded, stored: { id, type, body, hash: chainHash(previous, body) } };
}

/** The events that follow `link`. Throws unless the stream holds that link and they extend it. */
export async function readAfter(
  store: EventStore,
  stream: string,
  link: Link,
  maxCount = PAGE_EVENTS,
): Promise<EventPage> {
  const stored =
    link.revision === NO_STREAM
      ? await store.read(stream, 0, maxCount)
      : await store.read(stream, link.revision, maxCount + 1);
  if (link.revision !== NO_STREAM && stored.shift()?.hash !== link.hash) {
    throw new BrokenChainError(stream, link.revision);
  }
  let last = link;
  const events = stored.map(({ revision, body, hash }) => {
    if (revision !== last.revision + 1 || hash !== chainHash(last, body)) {
      throw new BrokenChainError(stream, last.revision + 1);
    }
    last = { revision, hash };
    return JSON.parse(body) as Recorded;
  });
  return { events, last, isFull: events.length === maxCount };
}
