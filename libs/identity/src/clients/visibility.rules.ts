import type { Actor } from '#libs/kernel';
import type { KeyScope } from '../access/access.events.js';
import type { Key, WithAccess } from '../access/access.slice.js';
import { type ClientLimit, isWithin, limitOf, narrowed, reachOfClients } from './reach.rules.js';

export const hasOwnTools = ({ upstreamIds, tools }: KeyScope): boolean =>
  Boolean(upstreamIds?.length || tools);

/** The clients that all a key can learn is about. The tenant's own tools know of no clients. */
export const confinementOf = (scope: KeyScope): ClientLimit =>
  hasOwnTools(scope) ? undefined : scope.clientIds;

/** What lost its last client was some other client's, so it is within nobody's limit. */
export const belongsWithin = (clientIds: ClientLimit, limit: ClientLimit): boolean =>
  !limit || (isWithin(clientIds, limit) && clientIds?.length !== 0);

/** Something that may hold the figures of any account that its clients had at the time. */
export interface Gathered {
  readonly clientIds?: readonly string[];
  readonly sinceMs: number;
}

/** It stops being theirs once one of its clients loses an account. */
export const isStillWithin = (
  { access: { clients } }: WithAccess,
  { clientIds, sinceMs }: Gathered,
  limit: ClientLimit,
): boolean =>
  !limit ||
  (belongsWithin(clientIds, limit) &&
    !clientIds?.some((id) => clients.lostAtMsByClient.get(id, -Infinity) >= sinceMs));

export const hasLeftItsClient = (
  { access }: WithAccess,
  accountId: string,
  sinceMs: number,
): boolean => access.clients.leftAtMsByAccount.get(accountId, -Infinity) >= sinceMs;

export const seesKey = (state: WithAccess, actor: Actor, key: Key): boolean =>
  belongsWithin(key.scope.clientIds, limitOf(state, actor)) ||
  (actor.type === 'member' && key.memberId === actor.id);

/** Each names only the accounts that the actor reaches. */
export function visibleKeys(state: WithAccess, actor: Actor): Key[] {
  const keys = [...state.access.keys.values()].filter((key) => seesKey(state, actor, key));
  const reach = reachOfClients(state, limitOf(state, actor));
  if (reach === 'all') return keys;
  return keys.map(({ scope, ...key }) => ({
    ...key,
    scope: { ...scope, accountIds: scope.accountIds?.filter((id) => reach.has(id)) },
  }));
}

/** Those who share a client with the actor or have no limit, each with the clients that they share. */
export function visibleMembers(state: WithAccess, actor: Actor): Map<string, ClientLimit> {
  const { roles, memberClients } = state.access;
  const limit = limitOf(state, actor);
  const members = [...roles.keys()].map((id): [string, ClientLimit] => {
    const theirs = memberClients.get(id);
    return [id, theirs && narrowed(theirs, limit)];
  });
  const isSelf = (id: string): boolean => actor.type === 'member' && actor.id === id;
  return new Map(members.filter(([id, shared]) => !limit || shared?.length !== 0 || isSelf(id)));
}
