import type { Sql } from '#libs/database';
import { ITEM_ID_ENDING } from '../plans/plan.rules.js';

export interface OpenApprovals {
  readonly pending: number;
  readonly oldestPendingAtMs: number | null;
  readonly unknown: number;
}

/** Over all tenants, as far as the inbox has come. */
export async function countOpenApprovals(sql: Sql): Promise<OpenApprovals> {
  const [counts] = await sql.query<OpenApprovals>(
    `SELECT count(*) FILTER (WHERE status = 'pending')::float8 AS pending,
       min((approval->>'requestedAtMs')::float8) FILTER (WHERE status = 'pending') AS "oldestPendingAtMs",
       count(*) FILTER (WHERE status = 'unknown')::float8 AS unknown
     FROM approvals WHERE status IN ('pending', 'unknown') AND id !~ '${ITEM_ID_ENDING}'`,
  );
  return counts as OpenApprovals;
}
