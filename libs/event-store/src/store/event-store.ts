import { sum } from '#libs/kernel';

/** The expected revision of a stream that has no events. The first event has revision 0. */
export const NO_STREAM = -1;

/** The most that every supported store takes in one append. */
export const MAX_APPEND_BYTES = 1024 * 1024;

export interface NewEvent {
  /** A random UUID. It is how a store recognises an append that is sent again. */
  readonly id: string;
  readonly type: string;
  /** JSON. A store gives back exactly these bytes, since the hash covers them. */
  readonly body: string;
  readonly hash: string;
}

export interface StoredEvent extends NewEvent {
  readonly revision: number;
}

export type AppendResult = 'appended' | 'conflict';

export interface StreamHead {
  readonly stream: string;
  readonly revision: number;
}

export const eventCountOf = (heads: readonly StreamHead[]): number =>
  sum(heads, ({ revision }) => revision + 1);

/** Asks only for what both PostgreSQL and EventStoreDB can give. A class, so that Nest can inject it. */
export abstract class EventStore {
  /**
   * Stores all the events or none, if the stream's last revision is `expectedRevision`. The same
   * ids at the same revision are 'appended' again, and stored once. Any error but an
   * `InvalidAppendError` leaves the outcome unknown.
   */
  abstract append(
    stream: string,
    expectedRevision: number,
    events: readonly NewEvent[],
  ): Promise<AppendResult>;

  /** Up to `maxCount` events in order, starting at `fromRevision`. A missing stream is empty. */
  abstract read(stream: string, fromRevision: number, maxCount: number): Promise<StoredEvent[]>;

  /** The revision of the stream's last event, or `NO_STREAM`. */
  abstract head(stream: string): Promise<number>;

  /** Every stream by name, each at least as far as any append that was acknowledged before this call. */
  abstract heads(): Promise<StreamHead[]>;

  /**
   * Deletes a stream for good, with its snapshot and checkpoints: it reads as empty, and appends to
   * it are invalid. Safe to repeat.
   */
  abstract delete(stream: string): Promise<void>;
}

/** Nothing was stored, and sending it again cannot help. */
export class InvalidAppendError extends Error {}

export class DeletedStreamError extends InvalidAppendError {
  constructor(stream: string) {
    super(`${stream} was deleted for good`);
  }
}

// Allows for the id, the hash and a store's own framing.
const EVENT_OVERHEAD_BYTES = 200;

export const sizeOf = (event: NewEvent): number =>
  Buffer.byteLength(event.body) + event.type.length + EVENT_OVERHEAD_BYTES;

export function assertAppendable(events: readonly NewEvent[]): void {
  if (events.length === 0) throw new InvalidAppendError('An append needs at least one event');
  if (new Set(events.map((event) => event.id)).size < events.length) {
    throw new InvalidAppendError('An append holds the same event id twice');
  }
  if (sum(events, sizeOf) > MAX_APPEND_BYTES) {
    throw new InvalidAppendError(`An append is at most ${MAX_APPEND_BYTES} bytes`);
  }
}
