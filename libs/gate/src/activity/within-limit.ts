import { type ClientLimit, reachOfClients, type WithAccess } from '#libs/identity';

// SQL for what a limit to clients leaves of a tenant's history. `$1` is the tenant.

/** The accounts and the clients, as two parameters. Both are null for no limit. */
export function limitParameters(state: WithAccess, limit: ClientLimit): [unknown, unknown] {
  const reach = reachOfClients(state, limit);
  return reach === 'all' ? [null, null] : [[...reach], limit];
}

const named = (path: string): string =>
  `coalesce(jsonb_path_query_array(args::jsonb, '$.**.${path}'), '[]')`;

/**
 * On a row of `tool_calls`. A call that led to an approval goes where that does. Any other is shown
 * only if its key was always confined to these clients, and it names no account beyond them.
 */
export const callWithin = (accounts: string, clients: string): string => `CASE
  WHEN ${accounts}::text[] IS NULL THEN true
  WHEN approval_id IS NOT NULL THEN coalesce((SELECT lanes <@ ${accounts}::text[] FROM approvals
    WHERE approvals.tenant_id = $1 AND approvals.id = approval_id), false)
  WHEN key_id IN (SELECT confined.id FROM key_names AS confined WHERE confined.tenant_id = $1
    AND cardinality(client_ids) > 0 AND client_ids <@ ${clients}::text[])
  THEN (${named('accountId')} || ${named('accountIds[*]')}) <@ to_jsonb(${accounts}::text[])
  ELSE false END`;
