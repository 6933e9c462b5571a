import { randomInt } from 'node:crypto';
import pLimit from 'p-limit';
import type { Connection } from '#libs/database';
import type { RebuildFailure } from '#libs/event-store';
import type { GateState } from '#libs/gate';
import { RefusalError } from '#libs/kernel';
import { TENANT_STREAM_PREFIX, type Tenants } from '#libs/tenant';
import type { Deployment, Progress } from '../deployment.js';
import { rebuildReadModels, tenantHeads } from '../read-models.js';
import { doubtOpenApprovals, suspendTenant } from './restore.rules.js';

const TENANTS_AT_ONCE = 32;

/** Each of these was a way in that may have been used up or withdrawn since. Keys await the review. */
const END_WAYS_IN = `
  DELETE FROM tokens WHERE kind <> 'key';
  DELETE FROM oauth_records WHERE kind <> 'Client';
  UPDATE second_factors SET recovery_hashes = '{}', sealed_offer = NULL, offered_at_ms = NULL;
  DELETE FROM ad_consents;
  DELETE FROM report_files`;

export interface MadeSafe {
  readonly tenantIds: readonly string[];
  readonly unknownCount: number;
  /** Their logs fail the integrity check, so they stay stopped. */
  readonly damagedTenantIds: readonly string[];
  readonly failures: readonly RebuildFailure[];
}

/** The tables and the log may come from different moments, and then only the log counts. */
async function dropWhatIsDerived(deployment: Deployment, connection: Connection): Promise<void> {
  const tables = deployment.projections.flatMap((projection) => projection.tables);
  await connection.query(
    `TRUNCATE ${['snapshots', 'milestones', 'checkpoints', ...tables].join()}`,
  );
}

/** Gives the number of approvals that are now unknown. */
async function suspend(
  deployment: Deployment,
  tenantId: string,
  backupAtMs: number | null,
): Promise<number> {
  const tenants = deployment.tenants as Tenants<GateState>;
  const caller = { tenantId, actor: { type: 'operator' }, cause: 'cli:restore' } as const;
  // The next epoch might be one that a forgotten session holds.
  const sessionEpoch = randomInt(2 ** 30);
  await tenants.command(caller, (state) => suspendTenant(state, { backupAtMs, sessionEpoch }));
  for (let total = 0; ;) {
    const count = await tenants.command(caller, doubtOpenApprovals);
    if (count === 0) return total;
    total += count;
  }
}

/** A restore forgets what happened after the backup. This makes sure that nothing acts as if it had not. */
export async function makeSafe(
  deployment: Deployment,
  connection: Connection,
  backupAtMs: number | null,
  progress: Progress,
): Promise<MadeSafe> {
  await connection.query(END_WAYS_IN);
  await dropWhatIsDerived(deployment, connection);
  const heads = await tenantHeads(deployment);
  const tenantIds: string[] = [];
  const damagedTenantIds: string[] = [];
  let unknownCount = 0;
  async function freeze(stream: string): Promise<void> {
    const tenantId = stream.slice(TENANT_STREAM_PREFIX.length);
    try {
      const count = await suspend(deployment, tenantId, backupAtMs);
      unknownCount += count;
      tenantIds.push(tenantId);
    } catch (error) {
      if (!(error instanceof RefusalError && error.refusal.code === 'log_damaged')) throw error;
      damagedTenantIds.push(tenantId);
    }
    progress('Freezing tenants', tenantIds.length + damagedTenantIds.length, heads.length);
  }
  const limit = pLimit(TENANTS_AT_ONCE);
  await Promise.all(heads.map(({ stream }) => limit(freeze, stream))).finally(limit.clearQueue);
  const { failures } = await rebuildReadModels(deployment, progress);
  await connection.query('ANALYZE');
  return { tenantIds, unknownCount, damagedTenantIds, failures };
}
