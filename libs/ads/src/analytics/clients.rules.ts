import type { ToolContext } from '#libs/gate';
import { clientOfAccount, findClient, type WithAccess } from '#libs/identity';
import { groupBy, Refusal } from '#libs/kernel';
import { accountsInScope } from '../tools/scope.rules.js';
import { type OfAccount, poolOf } from './ranking.rules.js';

/** The accounts of the clients named. One that the key cannot reach is refused as unknown. */
export function accountIdsOfClients(
  context: ToolContext,
  names: readonly string[],
): Set<string> | Refusal {
  const state = context.state as WithAccess;
  const reached = groupBy(accountsInScope(context), ({ id }) => clientOfAccount(state, id)?.id);
  const ids = new Set<string>();
  for (const name of names) {
    const client = findClient(state, name, context.scope.clientIds);
    const accounts = client && reached.get(client.id);
    if (!accounts) {
      const message = `clients: none of this key's accounts belongs to "${name}". Call list_accounts for the labels.`;
      return new Refusal(404, 'client_not_found', message);
    }
    for (const { id } of accounts) ids.add(id);
  }
  return ids;
}

/** A group for each client and currency, since money is never added across currencies. */
export const byClient = <Entry extends OfAccount>(
  entries: readonly Entry[],
): [Entry, ...Entry[]][] => [
  ...groupBy(entries, (entry) => `${entry.client?.id ?? ''} ${poolOf(entry)}`).values(),
];
