import { Injectable } from '@nestjs/common';
import { Database, newestFirst, pageOfRows } from '#libs/database';
import type { Page, PageRequest } from '#libs/kernel';
import { TenantHistory, Tenants } from '#libs/tenant';
import type { Approval } from './approval.rules.js';
import { inboxProjection } from './inbox.projection.js';

// No index serves an argument, so a search by one looks only this far back in its lane.
const WRITES_SEARCHED = 300;

interface ExecutedQuery extends PageRequest {
  readonly lanes: readonly string[];
  readonly tool?: string;
  /** On when it ended: `fromMs` is included and `toMs` is not. */
  readonly fromMs: number;
  readonly toMs: number;
}

/** The writes that landed, whichever key proposed them, for tool providers to report on. */
@Injectable()
export class ExecutedWrites {
  constructor(
    private readonly tenants: Tenants<object>,
    private readonly database: Database,
    private readonly history: TenantHistory,
  ) {}

  /** The last to land comes first. */
  async list(tenantId: string, query: ExecutedQuery): Promise<Page<Approval>> {
    await this.tenants.caughtUp(inboxProjection, tenantId);
    const { lanes, fromMs, toMs, tool } = query;
    const { first, last } = await this.history.revisionsBetween(tenantId, fromMs, toMs);
    const rows = await this.database.query<{ revision: string; approval: Approval }>(
      `SELECT ended_revision AS revision, approval FROM approvals
       WHERE tenant_id = $1 AND status = 'succeeded' AND lane = ANY($2)
         AND ended_at_ms >= $3 AND ended_at_ms < $4 AND ended_revision < $5
         AND ended_revision BETWEEN $8 AND $9 AND ($7::text IS NULL OR tool = $7)
       ORDER BY ended_revision DESC LIMIT $6`,
      [tenantId, lanes, fromMs, toMs, ...newestFirst(query), tool, first, last],
    );
    return pageOfRows(rows, query, ({ approval }) => approval);
  }

  /** The last to land in a lane whose argument of that name had that value. */
  async lastWith(
    tenantId: string,
    lane: string,
    [name, value]: readonly [string, string],
    count: number,
  ): Promise<Approval[]> {
    await this.tenants.caughtUp(inboxProjection, tenantId);
    const rows = await this.database.query<{ approval: Approval }>(
      `SELECT approval FROM (
         SELECT ended_revision, approval, words FROM approvals
         WHERE tenant_id = $1 AND status = 'succeeded' AND lane = $2
         ORDER BY ended_revision DESC LIMIT ${WRITES_SEARCHED}) AS recent
       WHERE strpos(words, $4) > 0 AND approval->'args'->>$3::text = $4
       ORDER BY ended_revision DESC LIMIT $5`,
      [tenantId, lane, name, value, count],
    );
    return rows.map(({ approval }) => approval);
  }
}
