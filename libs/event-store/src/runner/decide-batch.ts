import { type EventDraft, type Origin, type Recorded, Refusal } from '#libs/kernel';
import { chainEvent } from '../store/chain.js';
import { MAX_APPEND_BYTES, type NewEvent, sizeOf } from '../store/event-store.js';
import type { Aggregate, Folded, Rule } from './aggregate.js';

export interface Decided<State, Reply> extends Folded<State> {
  readonly reply: Reply | Refusal;
}

export interface QueuedCommand<State> {
  readonly origin: Origin;
  readonly rule: Rule<State, unknown>;
  readonly resolve: (decided: Decided<State, unknown>) => void;
  readonly reject: (error: unknown) => void;
}

interface Changes<State> {
  end: Folded<State>;
  readonly recorded: Recorded[];
  readonly stored: NewEvent[];
  bytes: number;
}

export interface Batch<State> extends Changes<State> {
  /** One for each command that fitted. They may be given only once the batch is stored. */
  readonly answers: (() => void)[];
}

const TOO_LARGE = new Refusal(
  413,
  'change_too_large',
  'This change is too large to record. Split it into smaller ones.',
);

const noChanges = <State>(end: Folded<State>): Changes<State> => ({
  end,
  recorded: [],
  stored: [],
  bytes: 0,
});

function record<State>(
  aggregate: Aggregate<State>,
  changes: Changes<State>,
  drafts: readonly EventDraft[],
  origin: Origin,
  nowMs: number,
): void {
  for (const draft of drafts) {
    const { recorded, stored } = chainEvent(changes.end, draft, origin, nowMs);
    const state = aggregate.evolve(changes.end.state, recorded);
    changes.end = { state, revision: recorded.revision, hash: stored.hash };
    changes.recorded.push(recorded);
    changes.stored.push(stored);
    changes.bytes += sizeOf(stored);
    const consequences = aggregate.react(state, recorded);
    if (consequences.length > 0) {
      const cause = `event:${recorded.id}`;
      record(aggregate, changes, consequences, { actor: origin.actor, cause }, nowMs);
    }
  }
}

/** Decides commands in order, each on the state that those before it left, until an append is full. */
export function decideBatch<State>(
  aggregate: Aggregate<State>,
  start: Folded<State>,
  commands: readonly QueuedCommand<State>[],
  nowMs: number,
): Batch<State> {
  const batch: Batch<State> = { answers: [], ...noChanges(start) };
  for (const { origin, rule, resolve, reject } of commands) {
    let changes = noChanges(batch.end);
    let reply: unknown;
    try {
      const decision = rule(batch.end.state, nowMs);
      record(aggregate, changes, decision.events, origin, nowMs);
      reply = decision.reply;
    } catch (error) {
      batch.answers.push(() => reject(error));
      continue;
    }
    if (changes.bytes > MAX_APPEND_BYTES) {
      changes = noChanges(batch.end);
      reply = TOO_LARGE;
    }
    if (batch.bytes + changes.bytes > MAX_APPEND_BYTES) break;
    const { state, revision, hash } = changes.end;
    batch.end = changes.end;
    batch.recorded.push(...changes.recorded);
    batch.stored.push(...changes.stored);
    batch.bytes += changes.bytes;
    batch.answers.push(() => resolve({ state, revision, hash, reply }));
  }
  return batch;
}
