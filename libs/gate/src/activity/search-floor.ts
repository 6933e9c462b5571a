import type { Sql } from '#libs/database';

// No index serves a search, since every paid call would pay for it. So one page looks only this far.
const REVISIONS_PER_PAGE = 100_000;

const NEWEST = `SELECT greatest(
  (SELECT max(revision) FROM tool_calls WHERE tenant_id = $1),
  (SELECT max(revision) FROM gate_steps WHERE tenant_id = $1), 0)::float8 AS revision`;

/** The oldest revision that a page which starts before another looks at. */
export async function searchFloor(sql: Sql, tenantId: string, before: unknown): Promise<number> {
  const [newest] = await sql.query<{ revision: number }>(NEWEST, [tenantId]);
  return Math.min(Number(before), newest?.revision ?? 0) - REVISIONS_PER_PAGE;
}
