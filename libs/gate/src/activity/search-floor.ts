import type { Sql } from '#libs/database';

// No index serves words or a status, since every paid call would pay for it. So one page looks only
// so far. The other filters have indexes, and their bound is only for when the planner misjudges.
const REVISIONS_PER_PAGE = { scanned: 100_000, indexed: 2_000_000 };

const NEWEST = `SELECT greatest(
  (SELECT max(revision) FROM tool_calls WHERE tenant_id = $1),
  (SELECT max(revision) FROM gate_steps WHERE tenant_id = $1), 0)::float8 AS revision`;

/** The oldest revision that a page which starts before another looks at. */
export async function searchFloor(
  sql: Sql,
  tenantId: string,
  before: unknown,
  rows: keyof typeof REVISIONS_PER_PAGE,
): Promise<number> {
  const [newest] = await sql.query<{ revision: number }>(NEWEST, [tenantId]);
  return Math.min(Number(before), newest?.revision ?? 0) - REVISIONS_PER_PAGE[rows];
}
