import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import pLimit, { type LimitFunction } from 'p-limit';
import { Database } from '#libs/database';
import { Clock, DAY_MS, Refusal, toTimestamp } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import type { Approval } from '../../approvals/approval.rules.js';
import { inboxProjection } from '../../approvals/inbox.projection.js';
import type { GateState } from '../../gate.state.js';
import { policyAfter } from '../policy.rules.js';
import type { Policy } from '../policy.slice.js';
import type { PolicyReplay } from './replay.schema.js';
import { Simulation } from './simulation.rules.js';
import { Tally } from './tally.rules.js';

const SPAN_MS = 30 * DAY_MS;
// Replayed but not counted: a rejection from the week before still makes a write ask.
const RUN_UP_MS = 7 * DAY_MS;
const MAX_WRITES = 20_000;
const ROWS_AT_ONCE = 250;
const MAX_WAITING_PER_TENANT = 3;
const YIELD_EVERY_MS = 4;

const BUSY = new Refusal(
  429,
  'policy_replay_busy',
  'Replays are already running. Try again shortly.',
  2,
);

const IS_RECENT = '(ended_at_ms IS NULL OR ended_at_ms >= $2)';

const EXTENT = `SELECT min(revision) FILTER (WHERE ${IS_RECENT})::float8 AS first,
    max(revision)::float8 AS last, count(*) = ${MAX_WRITES} AND bool_and(${IS_RECENT}) AS "isCapped"
  FROM (SELECT revision, ended_at_ms FROM approvals WHERE tenant_id = $1
    ORDER BY revision DESC LIMIT ${MAX_WRITES}) AS newest`;

// As text, since the driver would parse a whole page without letting anything else run.
const PAGE = `SELECT approval::text AS text FROM approvals
  WHERE tenant_id = $1 AND revision BETWEEN $3 AND $4 AND ${IS_RECENT}
  ORDER BY revision LIMIT ${ROWS_AT_ONCE}`;

interface Extent {
  readonly first: number | null;
  readonly last: number;
  readonly isCapped: boolean;
}

/** Replays from the inbox's rows, so calls and the rest of the log cost it nothing. */
@Injectable()
export class PolicyReplays {
  /** One at a time for each tenant, so that none can take the database's connections. */
  private readonly turns = new Map<string, LimitFunction>();

  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  async replay(tenantId: string, policy: Policy): Promise<PolicyReplay | Refusal> {
    const inTurn = this.turns.get(tenantId) ?? pLimit(1);
    if (inTurn.pendingCount >= MAX_WAITING_PER_TENANT) return BUSY;
    this.turns.set(tenantId, inTurn);
    return inTurn(() =>
      this.run(tenantId, policy).finally(() => {
        if (inTurn.pendingCount === 0) this.turns.delete(tenantId);
      }),
    );
  }

  private async run(tenantId: string, given: Policy): Promise<PolicyReplay> {
    await this.tenants.caughtUp(inboxProjection, tenantId);
    const state = await this.tenants.read(tenantId);
    const policy = policyAfter(state, given);
    const [simulation, tally] = [new Simulation(state, policy), new Tally(policy)];
    const sinceMs = this.clock.nowMs() - SPAN_MS;
    const fromMs = sinceMs - RUN_UP_MS;
    const [extent] = (await this.database.query<Extent>(EXTENT, [tenantId, fromMs])) as [Extent];
    let oldestMs: number | undefined;
    for await (const approval of this.approvals(tenantId, fromMs, extent)) {
      oldestMs ??= approval.requestedAtMs;
      const wouldRunUnasked = simulation.take(approval);
      if (approval.requestedAtMs >= sinceMs) tally.add(approval, wouldRunUnasked);
    }
    const startMs = extent.isCapped ? Math.max(sinceMs, oldestMs ?? 0) : sinceMs;
    return { since: toTimestamp(startMs), isPartial: startMs > sinceMs, ...tally.totals };
  }

  private async *approvals(
    tenantId: string,
    fromMs: number,
    { first, last }: Extent,
  ): AsyncIterable<Approval> {
    for (let next = first; next !== null;) {
      const rows = await this.database.query<{ text: string }>(PAGE, [
        tenantId,
        fromMs,
        next,
        last,
      ]);
      let busySinceMs = performance.now();
      for (const { text } of rows) {
        const approval = JSON.parse(text) as Approval;
        next = approval.revision + 1;
        yield approval;
        if (performance.now() - busySinceMs < YIELD_EVERY_MS) continue;
        await setImmediate();
        busySinceMs = performance.now();
      }
      if (rows.length < ROWS_AT_ONCE) return;
    }
  }
}
