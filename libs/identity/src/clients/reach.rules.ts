import type { Actor } from '#libs/kernel';
import type { KeyScope } from '../access/access.events.js';
import type { WithAccess } from '../access/access.slice.js';
import type { Client } from './clients.slice.js';

/** Client ids. Undefined means no limit, and an empty list means nothing. */
export type ClientLimit = readonly string[] | undefined;

/** The ad accounts that a limit to clients leaves. A key's other lists can narrow it further. */
export type Reach = 'all' | ReadonlySet<string>;

/** A delegation has its member's limit. A removed member or a revoked key is left with nothing. */
export function limitOf({ access }: WithAccess, actor: Actor): ClientLimit {
  if (actor.type === 'member') {
    return access.roles.has(actor.id) ? access.memberClients.get(actor.id) : [];
  }
  if (actor.type !== 'key') return undefined;
  const key = access.keys.get(actor.id);
  return key ? key.scope.clientIds : [];
}

/** For a member who acts through code that takes a tool's context. */
export function scopeOf(state: WithAccess, actor: Actor): KeyScope {
  const key = actor.type === 'key' && state.access.keys.get(actor.id);
  return key ? key.scope : { clientIds: limitOf(state, actor) };
}

export function reachOfClients({ access }: WithAccess, limit: ClientLimit): Reach {
  if (!limit) return 'all';
  return new Set(access.clients.clientByAccount.filter((id) => limit.includes(id)).keys());
}

export const reachOf = (state: WithAccess, actor: Actor): Reach =>
  reachOfClients(state, limitOf(state, actor));

/** Something that touches no account belongs to the whole workspace, and is beyond every limit. */
export const reaches = (reach: Reach, accountIds: readonly string[]): boolean =>
  reach === 'all' || (accountIds.length > 0 && accountIds.every((id) => reach.has(id)));

/** As `reaches`, for one question: it builds no set. */
export const holdsAccounts = (
  { access }: WithAccess,
  limit: ClientLimit,
  accountIds: readonly string[],
): boolean =>
  !limit ||
  (accountIds.length > 0 &&
    accountIds.every((id) => limit.includes(access.clients.clientByAccount.get(id, ''))));

/** What both allow: a limit, and a filter that was asked for. */
export const narrowed = (limit: ClientLimit, to: ClientLimit): ClientLimit =>
  limit && to ? limit.filter((id) => to.includes(id)) : (limit ?? to);

/** The actor's limit, under a list's `clientId` filter. */
export const filteredLimitOf = (state: WithAccess, actor: Actor, clientId?: string): ClientLimit =>
  narrowed(limitOf(state, actor), clientId === undefined ? undefined : [clientId]);

/** Whether `inner` allows nothing that `outer` does not. */
export const isWithin = (inner: ClientLimit, outer: ClientLimit): boolean =>
  !outer || (inner?.every((id) => outer.includes(id)) ?? false);

export function clientOfAccount({ access }: WithAccess, accountId: string): Client | undefined {
  const id = access.clients.clientByAccount.get(accountId);
  return id === undefined ? undefined : { id, label: access.clients.labels.get(id, '') };
}

/** In micros of the account's currency. */
export function monthlyTargetOf({ access }: WithAccess, accountId: string): bigint | undefined {
  const micros = access.clients.targetByAccount.get(accountId);
  return micros === undefined ? undefined : BigInt(micros);
}

/** In the order of their labels. */
export const clientsWithin = ({ access }: WithAccess, limit: ClientLimit): Client[] =>
  [...access.clients.labels]
    .filter(([id]) => limit?.includes(id) ?? true)
    .map(([id, label]) => ({ id, label }))
    .toSorted((one, other) => one.label.localeCompare(other.label));
