import { Injectable } from '@nestjs/common';
import { Database } from '#libs/database';
import { Tenants } from '#libs/tenant';
import { inboxProjection } from '../approvals/inbox.projection.js';

export interface KnownKey {
  readonly id: string;
  readonly name: string;
  /** Those that it was confined to when it was made. */
  readonly clientIds: readonly string[] | null;
}

export interface EarlierApproval {
  readonly id: string;
  readonly lanes: readonly string[];
}

/** Where in the log things are, for those who want the events themselves. */
@Injectable()
export class StepIndex {
  constructor(
    private readonly tenants: Tenants<object>,
    private readonly database: Database,
  ) {}

  /** Oldest first. A worker's claims are not steps. */
  async revisionsOf(tenantId: string, approvalId: string): Promise<number[]> {
    await this.tenants.caughtUp(inboxProjection, tenantId);
    const rows = await this.database.query<{ revision: string }>(
      'SELECT revision FROM gate_steps WHERE tenant_id = $1 AND approval_id = $2 ORDER BY revision',
      [tenantId, approvalId],
    );
    return rows.map(({ revision }) => Number(revision));
  }

  /** Those that began by one revision, and have a step after it and by another. */
  approvalsGoingOnAfter(
    tenantId: string,
    revision: number,
    lastRevision = Number.MAX_SAFE_INTEGER,
  ): Promise<EarlierApproval[]> {
    return this.database.query<EarlierApproval>(
      `SELECT id, lanes FROM approvals WHERE tenant_id = $1 AND revision <= $2 AND id IN (
         SELECT approval_id FROM gate_steps WHERE tenant_id = $1 AND revision > $2 AND revision <= $3)`,
      [tenantId, revision, lastRevision],
    );
  }

  async keysEverMade(tenantId: string): Promise<KnownKey[]> {
    await this.tenants.caughtUp(inboxProjection, tenantId);
    return this.database.query<KnownKey>(
      'SELECT id, name, client_ids AS "clientIds" FROM key_names WHERE tenant_id = $1',
      [tenantId],
    );
  }

  /** Of the last policy that was set before a step. */
  async policyRevisionBefore(tenantId: string, stepRevision: number): Promise<number | undefined> {
    const [row] = await this.database.query<{ revision: string }>(
      `SELECT revision FROM gate_steps
       WHERE tenant_id = $1 AND decision = 'policy_set' AND revision < $2
       ORDER BY revision DESC LIMIT 1`,
      [tenantId, stepRevision],
    );
    return row && Number(row.revision);
  }
}
