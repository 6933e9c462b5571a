import { setTimeout } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { type Clock, type Recorded, SECOND_MS } from '#libs/kernel';
import type { StreamRunner } from '../runner/stream-runner.js';
import type { Checkpoints } from './checkpoints.js';
import { Subscription } from './subscription.js';

const CONSUMER = 'sagas';
const PAUSE_AFTER_FAILURE_MS = SECOND_MS;

interface Task {
  readonly subjectId: string;
  readonly dueAtMs: number;
}

/**
 * Work that must happen. A saga reads what is still owed off the folded log instead of reacting to
 * each event once, so after any crash the same question finds the same work. Its command decides
 * again whether the work is due, and so may safely run twice, or on two nodes.
 */
export interface Saga<State, Command> {
  readonly name: string;
  tasks(state: State, nowMs: number): Iterable<Task>;
  /** `id` is the stream's name without its prefix. */
  readonly Command: new (id: string, subjectId: string, cause: string) => Command;
  /** Events that should start due tasks at once, instead of at the next sweep. */
  wakesOn?(event: Recorded): boolean;
}

interface Parts<State, Command> {
  readonly streamPrefix: string;
  readonly sagas: readonly Saga<State, Command>[];
  readonly runner: StreamRunner<State>;
  readonly checkpoints: Checkpoints;
  readonly clock: Clock;
  readonly dispatch: (command: Command) => Promise<unknown>;
}

/** Dispatches sagas' tasks as they fall due, and stores each stream's next deadline. */
export class Sagas<State, Command> {
  private readonly logger = new Logger('Sagas');
  private readonly subscription: Subscription;
  private readonly running = new Map<string, Promise<void>>();
  private isStarted = false;

  constructor(private readonly parts: Parts<State, Command>) {
    const { checkpoints, streamPrefix, clock, runner, sagas } = parts;
    this.subscription = new Subscription(
      'Sagas',
      () => checkpoints.needingVisit(streamPrefix, [CONSUMER], clock.nowMs()),
      (stream) => this.visit(stream),
    );
    runner.onAdvance((stream, state, events) => {
      const woken = sagas.filter((saga) => events.some((event) => saga.wakesOn?.(event)));
      this.startDue(stream, state, woken);
    });
  }

  start(): void {
    this.isStarted = true;
    this.subscription.start();
  }

  /** Lets running tasks finish, so that a write in flight gets its outcome recorded. */
  async stop(): Promise<void> {
    this.isStarted = false;
    await this.subscription.stop();
    await Promise.all(this.running.values());
  }

  private async visit(stream: string): Promise<void> {
    const { runner, sagas, checkpoints } = this.parts;
    const { state, revision, hash } = await runner.read(stream);
    const dueAtMs = this.startDue(stream, state, sagas);
    await checkpoints.save(stream, { consumer: CONSUMER, revision, hash, dueAtMs, error: null });
  }

  /** Returns the earliest deadline. A task that has started counts too, since it may never finish. */
  private startDue(
    stream: string,
    state: State,
    sagas: readonly Saga<State, Command>[],
  ): number | null {
    const nowMs = this.parts.clock.nowMs();
    let earliestMs: number | null = null;
    for (const saga of sagas) {
      for (const { subjectId, dueAtMs } of saga.tasks(state, nowMs)) {
        earliestMs = Math.min(dueAtMs, earliestMs ?? dueAtMs);
        if (dueAtMs <= nowMs && this.isStarted) this.startOnce(saga, stream, subjectId);
      }
    }
    return earliestMs;
  }

  private startOnce(saga: Saga<State, Command>, stream: string, subjectId: string): void {
    const { dispatch, streamPrefix } = this.parts;
    // One task per subject: an execution in flight here needs no reconciling by this node.
    const key = `${stream}/${subjectId}`;
    if (this.running.has(key)) return;
    const run = async (): Promise<void> => {
      try {
        const id = stream.slice(streamPrefix.length);
        await dispatch(new saga.Command(id, subjectId, `saga:${saga.name}`));
      } catch (error) {
        this.logger.error({ msg: 'Task failed', saga: saga.name, stream, subjectId, error });
        await setTimeout(PAUSE_AFTER_FAILURE_MS);
      }
      this.running.delete(key);
    };
    this.running.set(key, run());
  }
}
