import { setTimeout } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import pLimit from 'p-limit';
import { SECOND_MS } from '#libs/kernel';

const MIN_SWEEP_PAUSE_MS = 250;
// With very many streams a sweep is slow, and must still take only a small share of the time.
const PAUSE_PER_SWEEP_TIME = 10;
const PAUSE_AFTER_FAILURE_MS = 2 * SECOND_MS;
const MAX_CONCURRENT_VISITS = 4;

/**
 * Visits every stream that needs it, one visit per stream at a time. The sweep compares stored
 * heads with stored checkpoints, so no work is lost with a wake-up, a process or a node.
 */
export class Subscription {
  private readonly logger: Logger;
  private readonly visits = new Map<string, Promise<void>>();
  private readonly swept = new Set<string>();
  private readonly limit = pLimit(MAX_CONCURRENT_VISITS);
  private readonly stopping = new AbortController();
  private sweeping: Promise<void> | undefined;

  constructor(
    name: string,
    private readonly findStreams: () => Promise<string[]>,
    private readonly consume: (stream: string) => Promise<void>,
  ) {
    this.logger = new Logger(name);
  }

  start(): void {
    this.sweeping = this.sweepUntilStopped();
  }

  /** Starts a visit now, or joins the one under way. */
  visit(stream: string): Promise<void> {
    let visit = this.visits.get(stream);
    if (!visit) {
      visit = this.consume(stream).finally(() => this.visits.delete(stream));
      this.visits.set(stream, visit);
    }
    return visit;
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.sweeping;
    this.limit.clearQueue();
    await Promise.allSettled(this.visits.values());
  }

  private async sweepUntilStopped(): Promise<void> {
    while (!this.stopping.signal.aborted) {
      const startedMs = performance.now();
      try {
        for (const stream of await this.findStreams()) void this.visitInTurn(stream);
        const tookMs = performance.now() - startedMs;
        await this.pause(Math.min(MIN_SWEEP_PAUSE_MS + tookMs * PAUSE_PER_SWEEP_TIME, 5_000));
      } catch (error) {
        this.logger.error({ msg: 'Sweep failed', error });
        await this.pause(PAUSE_AFTER_FAILURE_MS);
      }
    }
  }

  private async visitInTurn(stream: string): Promise<void> {
    if (this.swept.has(stream)) return;
    this.swept.add(stream);
    try {
      await this.limit(() => (this.stopping.signal.aborted ? undefined : this.visit(stream)));
    } catch (error) {
      this.logger.error({ msg: 'Visit failed', stream, error });
      await this.pause(PAUSE_AFTER_FAILURE_MS);
    }
    this.swept.delete(stream);
  }

  private pause(ms: number): Promise<void> {
    return setTimeout(ms, undefined, { signal: this.stopping.signal }).catch(() => undefined);
  }
}
