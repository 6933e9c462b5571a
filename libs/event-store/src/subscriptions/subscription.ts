import { performance } from 'node:perf_hooks';
import pLimit from 'p-limit';
import { type Clock, inBatches, SECOND_MS } from '#libs/kernel';
import type { Backlog, Waiting } from './backlog.js';
import { Chores } from './chores.js';
import type { Crew } from './crew.js';

const SWEEP_PAUSE_MS = 250;
const MAX_CONCURRENT_VISITS = 4;
const STREAMS_PER_GROUP = 100;
// A visit costs much the same for one event as for ten, so a busy node lets many streams' events gather.
const GATHER = { msPerStream: 5, mostMs: 2 * SECOND_MS, stepMs: 50, whileBusierThan: 0.7 };

interface Consumer {
  readonly name: string;
  readonly backlog: Backlog;
  readonly clock: Clock;
  visit(stream: string): Promise<void>;
  /** Does the streams that need little, at once. Resolves to the rest, which are visited one by one. */
  visitTogether(waiting: readonly Waiting[]): Promise<string[]>;
}

/**
 * Visits every stream that needs it, one visit per stream at a time. The sweep compares stored
 * heads with stored checkpoints, so no work is lost with a wake-up, a process or a node.
 */
export class Subscription {
  private readonly visits = new Map<string, Promise<void>>();
  private readonly inLine = new Map<string, { isWokenAgain: boolean }>();
  private readonly limit = pLimit(MAX_CONCURRENT_VISITS);
  private readonly chores = new Chores();

  constructor(private readonly consumer: Consumer) {}

  /** Without a crew, every stream is this node's. */
  start(crew?: Crew): void {
    this.chores.repeat(`${this.consumer.name}: a sweep`, SWEEP_PAUSE_MS, () => this.sweep(crew));
  }

  /** Starts a visit now, or joins the one under way. */
  visit(stream: string): Promise<void> {
    let visit = this.visits.get(stream);
    if (!visit) {
      visit = this.consumer.visit(stream).finally(() => this.visits.delete(stream));
      this.visits.set(stream, visit);
    }
    return visit;
  }

  /** Puts the stream at the back of the line, in which none has more than one place. */
  wake(stream: string): void {
    const place = this.inLine.get(stream);
    if (place) place.isWokenAgain = true;
    else void this.visitInTurn(stream);
  }

  async stop(): Promise<void> {
    await this.chores.stop();
    this.limit.clearQueue();
    await Promise.allSettled(this.visits.values());
  }

  private async sweep(crew: Crew | undefined): Promise<void> {
    const { backlog, clock } = this.consumer;
    const nowMs = clock.nowMs();
    const all = (await backlog.waiting(nowMs)).filter(({ stream }) => !this.inLine.has(stream));
    const own = crew?.shareOf(all, nowMs) ?? all;
    for (const group of inBatches(own, STREAMS_PER_GROUP)) {
      if (this.chores.isStopping) break;
      const rest = await this.consumer.visitTogether(group);
      for (const stream of rest) this.wake(stream);
    }
    await this.giveWay(Math.min(own.length * GATHER.msPerStream, GATHER.mostMs));
  }

  private async giveWay(forMs: number): Promise<void> {
    const untilMs = performance.now() + forMs - GATHER.stepMs;
    while (performance.now() < untilMs && !this.chores.isStopping) {
      const before = performance.eventLoopUtilization();
      await this.chores.pause(GATHER.stepMs);
      if (performance.eventLoopUtilization(before).utilization < GATHER.whileBusierThan) return;
    }
  }

  private async visitInTurn(stream: string): Promise<void> {
    const place = { isWokenAgain: false };
    this.inLine.set(stream, place);
    const visit = (): Promise<void> | undefined => {
      place.isWokenAgain = false;
      return this.chores.isStopping ? undefined : this.visit(stream);
    };
    await this.chores.attempt(`${this.consumer.name}: a visit`, () => this.limit(visit), stream);
    this.inLine.delete(stream);
    if (place.isWokenAgain) this.wake(stream);
  }
}
