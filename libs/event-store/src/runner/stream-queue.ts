import { setImmediate, setTimeout } from 'node:timers/promises';
import { type Clock, Refusal, RefusalError, SECOND_MS } from '#libs/kernel';
import { BrokenChainError } from '../store/chain.js';
import {
  type AppendResult,
  DeletedStreamError,
  InvalidAppendError,
  type NewEvent,
  NO_STREAM,
} from '../store/event-store.js';
import type { RecentAppends } from '../store/recent-appends.js';
import type { Folded } from './aggregate.js';
import { decideBatch, type QueuedCommand } from './decide-batch.js';
import type { Pace } from './pace.js';
import type { Occasion } from './state-saver.js';
import { type AdvanceListener, type StateSources, StreamState } from './stream-state.js';
import type { Turns } from './turns.js';

const MAX_BATCH_COMMANDS = 500;
const MAX_QUEUED = { first: 20_000, last: 2_000 };
// A node that always writes first never sees a conflict. So it takes a turn after this many batches
// without a pause, and the node that holds the turn tries for longer than that.
const UNBROKEN = { mostBatches: 32, pauseMs: 100 };
const MAX_CONFLICTS = UNBROKEN.mostBatches + 8;
const RESEND_DELAYS_MS = [20, 100, 400, 1_500, 3_000];
const CONTENDED_FOR_MS = SECOND_MS;
// Finding the damage again can mean replaying the whole stream.
const RECHECK_DAMAGE_AFTER_MS = 30 * SECOND_MS;

/** 'last' is for work that may be turned away under load, so that it cannot hold up the rest. */
export type Priority = 'first' | 'last';

export interface RunnerParts<State> extends StateSources<State> {
  readonly turns: Turns;
  readonly recent: RecentAppends;
  readonly clock: Clock;
  /** The pauses before an append that got no answer is sent again. After the last, it is given up. */
  readonly resendDelaysMs?: readonly number[];
}

const QUEUE_FULL = {
  first: new Refusal(503, 'overloaded', 'The service is overloaded. Try again shortly.', 1),
  last: new Refusal(429, 'too_many_calls', 'Too many calls are waiting. Send fewer at once.', 1),
};
const STORE_UNAVAILABLE = new Refusal(
  503,
  'store_unavailable',
  'The event store did not answer, so this may or may not have been recorded. Check, then try again.',
  5,
);
const LOG_DAMAGED = new Refusal(
  503,
  'log_damaged',
  "This tenant's log failed its integrity check, so the tenant is stopped. Tell the operator.",
);

/** Runs one stream's commands in order, in batches, and answers each after its batch is stored. */
export class StreamQueue<State> {
  /** Resolves once the queue is empty. Unset while it is idle. */
  draining: Promise<void> | undefined;
  lastUsedAtMs = 0;
  private readonly queued: Record<Priority, QueuedCommand<State>[]> = { first: [], last: [] };
  private loaded: StreamState<State> | undefined;
  private contendedUntilMs = 0;
  private damagedUntilMs = 0;
  private commitMs = 0;
  private unbrokenBatches = 0;
  private lastBatchEndedMs = 0;

  constructor(
    private readonly stream: string,
    private readonly parts: RunnerParts<State>,
    private readonly pace: Pace,
    private readonly onAdvance: AdvanceListener<State>,
  ) {}

  get known(): Folded<State> | undefined {
    return this.loaded?.current;
  }

  async saveIfDue(occasion: Occasion): Promise<void> {
    await this.loaded?.saveIfDue(occasion);
  }

  push(command: QueuedCommand<State>, priority: Priority): void {
    if (this.damagedUntilMs > 0 && this.parts.clock.nowMs() < this.damagedUntilMs) {
      return command.reject(new RefusalError(LOG_DAMAGED));
    }
    if (this.queued[priority].length >= MAX_QUEUED[priority]) {
      return command.reject(new RefusalError(QUEUE_FULL[priority]));
    }
    this.queued[priority].push(command);
    this.draining ??= this.drain();
  }

  private async drain(): Promise<void> {
    const { first, last } = this.queued;
    while (first.length + last.length > 0) {
      // Requests that have already arrived get to join this batch.
      await setImmediate();
      const commands: QueuedCommand<State>[] = [];
      this.fill(commands);
      try {
        const startedMs = performance.now();
        if (startedMs - this.lastBatchEndedMs > UNBROKEN.pauseMs) this.unbrokenBatches = 0;
        const answers = await this.commit(commands);
        this.lastBatchEndedMs = performance.now();
        // It rises slowly, so that one stall does not let a burst in.
        this.commitMs = Math.min(this.lastBatchEndedMs - startedMs, this.commitMs * 1.1 + 0.1);
        first.unshift(...commands.slice(answers.length));
        for (const give of answers) give();
      } catch (cause) {
        if (await this.wasDeleted(cause)) {
          this.loaded = undefined;
          first.unshift(...commands);
          continue;
        }
        const isDamaged = cause instanceof BrokenChainError;
        if (isDamaged) this.damagedUntilMs = this.parts.clock.nowMs() + RECHECK_DAMAGE_AFTER_MS;
        const refusal = isDamaged ? LOG_DAMAGED : STORE_UNAVAILABLE;
        for (const command of commands) command.reject(new RefusalError(refusal, { cause }));
      }
    }
    this.lastUsedAtMs = this.parts.clock.nowMs();
    this.draining = undefined;
  }

  /** If it was lost instead, its checkpoints remain, and loading it again finds the damage. */
  private async wasDeleted(cause: unknown): Promise<boolean> {
    if (!(cause instanceof BrokenChainError || cause instanceof DeletedStreamError)) return false;
    if ((this.loaded?.current.revision ?? NO_STREAM) === NO_STREAM) return false;
    return (await this.parts.store.head(this.stream).catch(() => undefined)) === NO_STREAM;
  }

  private fill(commands: QueuedCommand<State>[]): void {
    const { first, last } = this.queued;
    const paced = this.pace.newCallsPerBatch(this.stream, this.commitMs, this.parts.clock.nowMs());
    commands.push(...first.splice(0, MAX_BATCH_COMMANDS - commands.length));
    commands.push(...last.splice(0, Math.min(paced, MAX_BATCH_COMMANDS - commands.length)));
  }

  private async commit(commands: QueuedCommand<State>[]): Promise<(() => void)[]> {
    const { clock, turns } = this.parts;
    const loaded = (this.loaded ??= await StreamState.load(
      this.stream,
      this.parts,
      this.onAdvance,
    ));
    if (clock.nowMs() >= this.contendedUntilMs && this.unbrokenBatches++ < UNBROKEN.mostBatches) {
      const answers = await this.tryBatch(loaded, commands, false);
      if (answers) return answers;
    }
    this.unbrokenBatches = 0;
    return turns.take(this.stream, async () => {
      for (let conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
        const answers = await this.catchUpAndTry(loaded, commands);
        if (answers) return answers;
      }
      throw new Error(`Other nodes kept writing to ${this.stream} first`);
    });
  }

  private async catchUpAndTry(
    loaded: StreamState<State>,
    commands: QueuedCommand<State>[],
  ): Promise<(() => void)[] | undefined> {
    const { revision } = loaded.current;
    await loaded.catchUp();
    if (loaded.current.revision > revision) {
      this.contendedUntilMs = this.parts.clock.nowMs() + CONTENDED_FOR_MS;
    }
    // Turns are few, so those who came during the wait join in. The catch-up may be older than they.
    const earlyCount = commands.length;
    this.fill(commands);
    return this.tryBatch(loaded, commands, commands.length === earlyCount);
  }

  /** Resolves to nothing if another node wrote first. */
  private async tryBatch(
    loaded: StreamState<State>,
    commands: QueuedCommand<State>[],
    justCaughtUp: boolean,
  ): Promise<(() => void)[] | undefined> {
    const { aggregate, clock, store, recent } = this.parts;
    const { revision } = loaded.current;
    const batch = decideBatch(aggregate, loaded.current, commands, clock.nowMs());
    if (batch.stored.length === 0) {
      // No append will show whether these answers rest on stale state, so the head must.
      const isCurrent = justCaughtUp || (await store.head(this.stream)) === revision;
      return isCurrent ? batch.answers : undefined;
    }
    if ((await this.append(revision, batch.stored)) === 'conflict') return undefined;
    const last = { revision: batch.end.revision, hash: batch.end.hash };
    recent.add(loaded.current, { events: batch.recorded, last, bytes: batch.bytes });
    loaded.advance(batch.end, batch.recorded, true);
    return batch.answers;
  }

  /** After an unknown outcome only the same ids at the same revision are safe to send. */
  private async append(revision: number, events: readonly NewEvent[]): Promise<AppendResult> {
    for (let resends = 0; ; resends++) {
      try {
        return await this.parts.store.append(this.stream, revision, events);
      } catch (error) {
        const delayMs = (this.parts.resendDelaysMs ?? RESEND_DELAYS_MS)[resends];
        if (delayMs === undefined || error instanceof InvalidAppendError) throw error;
        await setTimeout(delayMs);
      }
    }
  }
}
