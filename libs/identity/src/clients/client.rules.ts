import { accept, type Actor, type Decision, notFound, Refusal, refuse } from '#libs/kernel';
import type { WithAccess } from '../access/access.slice.js';
import { asMember } from '../access/authority.rules.js';
import type { Client, ClientEvent } from './clients.slice.js';
import { type ClientLimit, clientsWithin, limitOf } from './reach.rules.js';

type Outcome = Decision<ClientEvent>;

export const MAX_CLIENTS = 1_000;

const folded = (label: string): string =>
  label
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\p{Quotation_Mark}/gu, '"');

/** By its id, or by its label in any case and with any kind of quotes. */
export function findClient(
  state: WithAccess,
  name: string,
  limit?: ClientLimit,
): Client | undefined {
  const wanted = folded(name);
  return clientsWithin(state, limit).find(
    ({ id, label }) => id === name || folded(label) === wanted,
  );
}

/** A client beyond the asker's own limit is refused exactly as one that does not exist. */
export function unknownClient(
  { access }: WithAccess,
  clientIds: ClientLimit,
  limit?: ClientLimit,
): Refusal | undefined {
  const missing = clientIds?.find(
    (id) => !access.clients.labels.has(id) || (limit && !limit.includes(id)),
  );
  if (missing === undefined) return undefined;
  return new Refusal(404, 'client_not_found', `clientIds: "${missing}" is not a client.`);
}

/** As `filteredLimitOf`, for a file: an empty one under a mistyped name would pass for a true one. */
export function exportLimitOf(
  state: WithAccess,
  actor: Actor,
  name?: string,
): ClientLimit | Refusal {
  const limit = limitOf(state, actor);
  if (name === undefined) return limit;
  const client = findClient(state, name, limit);
  return client ? [client.id] : notFound('client');
}

/** The label of the one client that a limit leaves, if it leaves one. */
export const soleLabelOf = ({ access }: WithAccess, limit: ClientLimit): string | undefined =>
  limit?.length === 1 ? access.clients.labels.get(limit[0] ?? '') : undefined;

/** Gives the accounts to the client of that label, which is made on first use. Null frees them. */
export function assignAccounts(
  state: WithAccess,
  accountIds: readonly string[],
  label: string | null,
  newId: string,
): ClientEvent[] | Refusal {
  const { labels, clientByAccount } = state.access.clients;
  const events: ClientEvent[] = [];
  const clientId = label === null ? null : (findClient(state, label)?.id ?? newId);
  if (label !== null && clientId === newId) {
    if (labels.size >= MAX_CLIENTS) {
      const message = `A tenant may have ${MAX_CLIENTS} clients. Delete one first.`;
      return new Refusal(409, 'too_many_clients', message);
    }
    events.push({ type: 'ClientCreated', data: { clientId, label } });
  }
  const moved = accountIds.filter((id) => clientByAccount.get(id, null) !== clientId);
  if (moved.length === 0) return events;
  return [...events, { type: 'AccountsAssigned', data: { accountIds: moved, clientId } }];
}

const onClient = (state: WithAccess, actor: Actor, id: string, decide: () => Outcome): Outcome =>
  asMember(state, actor, 'manage_connections', () =>
    state.access.clients.labels.has(id) ? decide() : refuse(notFound('client')),
  );

export const renameClient = (state: WithAccess, actor: Actor, { id, label }: Client): Outcome =>
  onClient(state, actor, id, () => {
    const namesake = findClient(state, label);
    if (namesake && namesake.id !== id) {
      const message = 'label: another client has this label. To merge them, move the accounts.';
      return refuse(new Refusal(409, 'client_label_taken', message));
    }
    if (namesake?.label === label) return accept();
    return accept({ type: 'ClientRenamed', data: { clientId: id, label } });
  });

export const deleteClient = (state: WithAccess, actor: Actor, clientId: string): Outcome =>
  onClient(state, actor, clientId, () => accept({ type: 'ClientDeleted', data: { clientId } }));
