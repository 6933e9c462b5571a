import type { Map } from 'immutable';
import type { KeyScope } from '../access/access.events.js';

type Ids = readonly string[];

/** The parts of the access state that hold limits to clients. */
interface Limits {
  readonly memberClients: Map<string, Ids>;
  readonly keys: Map<string, { readonly memberId: string; readonly scope: KeyScope }>;
  readonly invitations: Map<string, { readonly clientIds?: Ids }>;
}

/** The member's keys narrow with them for good, so a call never has to look at its member. */
export function withMemberLimit<State extends Limits>(
  state: State,
  memberId: string,
  limit: Ids | undefined,
): State {
  if (!limit) return { ...state, memberClients: state.memberClients.delete(memberId) };
  const keys = state.keys.map((key) => {
    if (key.memberId !== memberId) return key;
    const { upstreamIds: _upstreams, tools: _tools, clientIds = limit, ...scope } = key.scope;
    return { ...key, scope: { ...scope, clientIds: clientIds.filter((id) => limit.includes(id)) } };
  });
  return { ...state, keys, memberClients: state.memberClients.set(memberId, limit) };
}

/** A list that this empties stays, and allows nothing. */
export function withoutClient<State extends Limits>(state: State, clientId: string): State {
  const rest = (ids: Ids): Ids => ids.filter((id) => id !== clientId);
  const pruned = <Holder extends { readonly clientIds?: Ids }>(holder: Holder): Holder =>
    holder.clientIds ? { ...holder, clientIds: rest(holder.clientIds) } : holder;
  return {
    ...state,
    memberClients: state.memberClients.map(rest),
    keys: state.keys.map((key) => ({ ...key, scope: pruned(key.scope) })),
    invitations: state.invitations.map(pruned),
  };
}
