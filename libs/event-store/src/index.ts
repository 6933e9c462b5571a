export type { Aggregate, Folded, Rule } from './runner/aggregate.js';
export type { Decided } from './runner/decide-batch.js';
export { type Milestone, Milestones } from './runner/milestones.js';
export { Snapshots } from './runner/snapshots.js';
export type { Priority } from './runner/stream-queue.js';
export { StreamRunner } from './runner/stream-runner.js';
export { Turns } from './runner/turns.js';
export { appendCopies } from './store/append-copies.js';
export { attachNamespace } from './store/attach-namespace.js';
export { type CopyOutcome, copyStore } from './store/copy/copy-store.js';
export {
  BrokenChainError,
  chainEvent,
  chainHash,
  chainStart,
  eventOf,
  type Link,
  readStoredAfter,
} from './store/chain.js';
export {
  DeletedStreamError,
  eventCountOf,
  EventStore,
  NO_STREAM,
  type StoredEvent,
  type StreamHead,
} from './store/event-store.js';
export { eventStoreUrlSchema } from './store/eventstoredb/address.js';
export { type OpenStore, openStore, type StoreSettings } from './store/open-store.js';
export { PostgresEventStore } from './store/postgres-event-store.js';
export { RecentAppends } from './store/recent-appends.js';
export { STORE_NAMES, type StoreKind, UnusableStoreError } from './store/store-choice.js';
export { listDeleted, listHeads, STORE_TABLES } from './store/stream-heads.js';
export { Backlog, type ConsumerLag } from './subscriptions/backlog.js';
export { Checkpoints } from './subscriptions/checkpoints.js';
export { Chores } from './subscriptions/chores.js';
export { Crew } from './subscriptions/crew.js';
export { HeadWatch } from './subscriptions/head-watch.js';
export { inBulk, type Projection, Projections } from './subscriptions/projections.js';
export { type Saga, Sagas } from './subscriptions/sagas.js';
export { rebuild, type RebuildFailure } from './subscriptions/rebuild.js';
export { WakeUps } from './subscriptions/wake-ups.js';
export { Worker } from './subscriptions/worker.js';
