import type { Link, Milestone, Milestones } from '#libs/event-store';
import { stateOf, type TenantState } from '#libs/kernel';
import { streamOf, type Tenants } from './tenants.js';
import { timesSlice } from './times.slice.js';

/** Finds times in a tenant's log, so that a question about the past need not read all of it. */
export class TenantHistory {
  constructor(
    private readonly tenants: Tenants<TenantState>,
    private readonly milestones: Milestones<TenantState>,
  ) {}

  /** A place up to which every event is earlier than that time, with what was kept of its state. */
  milestoneBefore<Kept>(tenantId: string, atMs: number): Promise<Milestone<Kept> | undefined> {
    return this.milestones.lastBefore(streamOf(tenantId), atMs);
  }

  /** A place after which every event is later than that time. */
  async linkAfter(tenantId: string, atMs: number): Promise<Link | undefined> {
    const { latestMs, lagMs } = stateOf(timesSlice, await this.tenants.read(tenantId));
    if (atMs >= latestMs) return undefined;
    return this.milestones.linkAfter(streamOf(tenantId), atMs + lagMs);
  }

  /** Revisions that hold every event between these times, both included, and a few more. */
  async revisionsBetween(
    tenantId: string,
    fromMs = 0,
    toMs = Infinity,
  ): Promise<{ first: number; last: number }> {
    const [before, after] = await Promise.all([
      fromMs > 0 ? this.milestones.linkBefore(streamOf(tenantId), fromMs) : undefined,
      toMs < Infinity ? this.linkAfter(tenantId, toMs) : undefined,
    ]);
    return { first: before?.revision ?? 0, last: after?.revision ?? Number.MAX_SAFE_INTEGER };
  }
}
