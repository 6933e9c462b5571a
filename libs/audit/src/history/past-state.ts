import { Injectable } from '@nestjs/common';
import { chainStart, eventOf, EventStore, type Link, readStoredAfter } from '#libs/event-store';
import type { GateState } from '#libs/gate';
import { Refusal, RefusalError } from '#libs/kernel';
import { streamOf, TenantHistory } from '#libs/tenant';
import { BEFORE_ANYTHING, replayEvent } from './fold.rules.js';

// About two milliseconds of work, after which the next read lets other requests in.
const PAGE_EVENTS = 250;
const MAX_REPLAYS_PER_TENANT = 3;

const BUSY = new Refusal(
  429,
  'too_many_replays',
  "This tenant's log is already being replayed. Try again shortly.",
  2,
);

export interface Past extends Link {
  readonly state: GateState;
}

/** Replays a log up to a time, from the last milestone before it. */
@Injectable()
export class PastState {
  private readonly running = new Map<string, number>();

  constructor(
    private readonly store: EventStore,
    private readonly history: TenantHistory,
  ) {}

  async at(tenantId: string, atMs: number): Promise<Past> {
    const others = this.running.get(tenantId) ?? 0;
    if (others >= MAX_REPLAYS_PER_TENANT) throw new RefusalError(BUSY);
    this.running.set(tenantId, others + 1);
    try {
      return await this.replay(tenantId, atMs);
    } finally {
      const left = (this.running.get(tenantId) ?? 1) - 1;
      if (left > 0) this.running.set(tenantId, left);
      else this.running.delete(tenantId);
    }
  }

  private async replay(tenantId: string, atMs: number): Promise<Past> {
    const stream = streamOf(tenantId);
    const milestone = await this.history.milestoneBefore<GateState>(tenantId, atMs);
    let past: Past = milestone ?? { ...chainStart(stream), state: BEFORE_ANYTHING };
    for (;;) {
      const page = await readStoredAfter(this.store, stream, past, PAGE_EVENTS);
      for (const stored of page) {
        const event = eventOf(stored);
        if (event.atMs > atMs) return past;
        const { revision, hash } = stored;
        past = { revision, hash, state: replayEvent(past.state, event) };
      }
      if (page.length < PAGE_EVENTS) return past;
    }
  }
}
