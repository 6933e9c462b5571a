import { accept, MINUTE_MS, type Origin } from '#libs/kernel';
import type { Folded, Rule } from './aggregate.js';
import type { Decided, QueuedCommand } from './decide-batch.js';
import { Pace } from './pace.js';
import { type Priority, type RunnerParts, StreamQueue } from './stream-queue.js';
import type { AdvanceListener } from './stream-state.js';

const EVICT_AFTER_IDLE_MS = 10 * MINUTE_MS;
const READER: Origin = { actor: { type: 'system' }, cause: 'read' };

/** Decides commands against streams, keeping the state of those in use in memory. */
export class StreamRunner<State> {
  private readonly queues = new Map<string, StreamQueue<State>>();
  private readonly pace = new Pace();
  private readonly listeners: AdvanceListener<State>[] = [];
  private readonly tidying = setInterval(() => void this.tidy(), MINUTE_MS).unref();

  constructor(private readonly parts: RunnerParts<State>) {}

  /** Rejects with a `RefusalError` if the queue is full or the store cannot be used. */
  decide<Reply>(
    stream: string,
    origin: Origin,
    rule: Rule<State, Reply>,
    priority: Priority = 'first',
  ): Promise<Decided<State, Reply>> {
    if (origin.actor.type !== 'system') this.pace.noteUse(stream, this.parts.clock.nowMs());
    return new Promise((resolve, reject) => {
      const command = { origin, rule, resolve, reject } as QueuedCommand<State>;
      this.queueOf(stream).push(command, priority);
    });
  }

  /** State that holds everything that any node acknowledged before this call. */
  read(stream: string, priority?: Priority): Promise<Folded<State>> {
    return this.decide(stream, READER, () => accept(), priority);
  }

  /** The state in memory, if any. Another node may have written since. */
  peek(stream: string): Folded<State> | undefined {
    return this.queues.get(stream)?.known;
  }

  /** A hint, given whenever this node writes events or finds another node's. */
  onAdvance(listener: AdvanceListener<State>): void {
    this.listeners.push(listener);
  }

  async stop(): Promise<void> {
    clearInterval(this.tidying);
    for (const queue of this.queues.values()) await queue.draining;
    for (const queue of this.queues.values()) await queue.saveIfDue('leaving');
  }

  /** Forgets idle streams, and saves snapshots, so that the next load has little to replay. */
  async tidy(): Promise<void> {
    const idleSinceMs = this.parts.clock.nowMs() - EVICT_AFTER_IDLE_MS;
    // A copy, since streams are loaded while this waits.
    const queues = [...this.queues];
    for (const [stream, queue] of queues) {
      const isIdle = !queue.draining && queue.lastUsedAtMs < idleSinceMs;
      if (isIdle && this.queues.get(stream) === queue) this.queues.delete(stream);
      await queue.saveIfDue(isIdle ? 'leaving' : 'eachMinute');
    }
  }

  private queueOf(stream: string): StreamQueue<State> {
    let queue = this.queues.get(stream);
    if (!queue) {
      queue = new StreamQueue(stream, this.parts, this.pace, (...advance) => {
        for (const listener of this.listeners) listener(...advance);
      });
      this.queues.set(stream, queue);
    }
    return queue;
  }
}
