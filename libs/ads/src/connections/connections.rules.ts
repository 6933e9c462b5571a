import { answer, type Decision, Refusal, refuse } from '#libs/kernel';
import {
  type Connection,
  type ConnectionAdded,
  connectionsOf,
  withConnection,
} from './connections.slice.js';

// Keeps the event well inside one append, and the tenant's state small.
const MAX_ACCOUNTS = 2_000;

interface Added {
  readonly connection: Connection;
  /** Connections that no account uses any more, whose credentials can go. */
  readonly replacedIds: readonly string[];
}

export const findSandbox = (tenant: object, platform: string): Connection | undefined =>
  connectionsOf(tenant).find(
    (connection) => connection.sandbox && connection.platform === platform,
  );

export function addConnection(
  tenant: object,
  connection: Connection,
): Decision<ConnectionAdded, Added> {
  const existing = connection.sandbox && findSandbox(tenant, connection.platform);
  if (existing) return answer({ connection: existing, replacedIds: [] });

  const before = connectionsOf(tenant);
  const after = withConnection(before, connection);
  if (after.flatMap(({ accounts }) => accounts).length > MAX_ACCOUNTS) {
    const message = `A tenant may have ${MAX_ACCOUNTS} ad accounts. Connect as a user who reaches fewer.`;
    return refuse(new Refusal(422, 'too_many_accounts', message));
  }
  const kept = new Set(after.map(({ id }) => id));
  const replacedIds = before.map(({ id }) => id).filter((id) => !kept.has(id));
  return answer({ connection, replacedIds }, { type: 'AdConnectionAdded', data: connection });
}
