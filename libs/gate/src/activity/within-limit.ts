import type { Sql } from '#libs/database';
import { type ClientLimit, reachOfClients, type WithAccess } from '#libs/identity';

// SQL for what a limit to clients leaves of a tenant's history. `$1` is the tenant.

/** As a parameter, which is null for no limit. */
export function accountsWithin(state: WithAccess, limit: ClientLimit): string[] | null {
  const reach = reachOfClients(state, limit);
  return reach === 'all' ? null : [...reach];
}

/** Those that were always confined to these clients. Given as values, they let the planner use an index. */
export async function keysWithin(
  sql: Sql,
  tenantId: string,
  limit: ClientLimit,
): Promise<string[]> {
  if (!limit) return [];
  const keys = await sql.query<{ id: string }>(
    `SELECT id FROM key_names
     WHERE tenant_id = $1 AND cardinality(client_ids) > 0 AND client_ids <@ $2::text[]`,
    [tenantId, limit],
  );
  return keys.map(({ id }) => id);
}

const named = (path: string): string =>
  `coalesce(jsonb_path_query_array(args::jsonb, '$.**.${path}'), '[]')`;

/**
 * The rows of `tool_calls`, in two parts that each have an index. A call that led to an approval goes
 * where that does. Any other is shown only if one of the keys made it, and it names no other account.
 */
export const callsWithin = (accounts: string, keys: string): string[] => [
  `SELECT * FROM tool_calls WHERE tenant_id = $1 AND (${accounts}::text[] IS NULL
     OR approval_id IS NULL AND key_id = ANY(${keys})
       AND (${named('accountId')} || ${named('accountIds[*]')}) <@ to_jsonb(${accounts}::text[]))`,
  `SELECT tool_calls.* FROM tool_calls JOIN approvals USING (tenant_id)
   WHERE tenant_id = $1 AND approvals.id = approval_id AND lanes <@ ${accounts}::text[]`,
];
