import { eventOf, type Link, type StoredEvent } from '#libs/event-store';
import type { Approval, GateState } from '#libs/gate';
import { DAY_MS } from '#libs/kernel';
import type { TenantHistory } from '#libs/tenant';

// A call can repeat an approval for a day and ten minutes after it ended, and that is no step of it.
const REPEATED_WITHIN_MS = 2 * DAY_MS;

/** The part of a log that an export has to read. Without its ends, it is the whole. */
export interface Stretch {
  readonly after?: Link;
  readonly upTo?: Link;
  /** Those that were open at its start. */
  readonly approvals: readonly Approval[];
}

/** It starts early enough to see the start of any call that ends in it, which names the tool. */
async function stretchFrom(
  history: TenantHistory,
  tenantId: string,
  fromMs: number,
): Promise<Stretch> {
  let start = await history.milestoneBefore<GateState>(tenantId, fromMs);
  const running = start?.state.calls.deadlinesMs;
  while (start?.state.calls.deadlinesMs.some((_, callId) => running?.has(callId) ?? false)) {
    start = await history.milestoneBefore<GateState>(tenantId, start.latestMs);
  }
  return { after: start, approvals: [...(start?.state.approvals.open.values() ?? [])] };
}

export async function stretchBetween(
  history: TenantHistory,
  tenantId: string,
  { from, to }: { readonly from?: string; readonly to?: string },
): Promise<Stretch> {
  return {
    ...(from ? await stretchFrom(history, tenantId, Date.parse(from)) : { approvals: [] }),
    upTo: to ? await history.linkAfter(tenantId, Date.parse(to)) : undefined,
  };
}

/** From just after an approval's first event. */
export async function stretchOfTrail(
  history: TenantHistory,
  tenantId: string,
  trail: readonly StoredEvent[],
): Promise<Stretch> {
  const hasEnded = trail.some(({ type }) => type === 'ApprovalEnded');
  const lastMs = Math.max(...trail.map((stored) => eventOf(stored).atMs));
  const upTo = hasEnded
    ? await history.linkAfter(tenantId, lastMs + REPEATED_WITHIN_MS)
    : undefined;
  return { after: trail[0], upTo, approvals: [] };
}
