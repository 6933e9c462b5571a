import { type Approval, isPlan, itemsOf } from '#libs/gate';
import type { KeyScope, WithAccess } from '#libs/identity';
import type { Recorded } from '#libs/kernel';

// The verifier's own reading of limits to clients, apart from the gate's.

type Limit = readonly string[] | undefined;

function isBeyond(
  { access }: WithAccess,
  limit: Limit,
  { proposal }: Pick<Approval, 'proposal'>,
): boolean {
  const isTheirs = (lane: string): boolean =>
    limit?.includes(access.clients.clientByAccount.get(lane, '')) ?? true;
  return !(proposal.lanes ?? [proposal.lane]).every(isTheirs);
}

/** Continues "approval ID". */
export function faultInMemberReach(
  state: WithAccess,
  approval: Approval,
  memberIds: readonly (string | null | undefined)[],
): string | undefined {
  const outsider = memberIds.find(
    (id) => id && isBeyond(state, state.access.memberClients.get(id), approval),
  );
  return outsider ? `rests on ${outsider}, who was limited to other clients` : undefined;
}

export function faultInKeyReach(state: WithAccess, approval: Approval): string | undefined {
  const { clientIds, upstreamIds, tools } =
    state.access.keys.get(approval.keyId ?? '')?.scope ?? {};
  const isOutside = (isPlan(approval) ? itemsOf(approval) : [approval]).some((write) =>
    write.proposal.definition
      ? clientIds && !upstreamIds?.length && !tools
      : isBeyond(state, clientIds, write),
  );
  return isOutside ? 'came from a key that was limited to other clients' : undefined;
}

const widens = (inner: Limit, outer: Limit): boolean =>
  outer !== undefined && !inner?.every((id) => outer.includes(id));

/** A limit passes from an invitation to its member, and from a member to their keys. */
export function faultInLimits({ access }: WithAccess, event: Recorded): string | undefined {
  const { type, actor, data } = event;
  if (type === 'MemberJoined') {
    const { invitationId, clientIds } = data as { invitationId: string; clientIds: Limit };
    return widens(clientIds, access.invitations.get(invitationId)?.clientIds)
      ? 'a member joins with more clients than the invitation gave'
      : undefined;
  }
  if (type !== 'KeyCreated' || actor.type !== 'member') return undefined;
  const { clientIds, upstreamIds, tools } = (data as { scope: KeyScope }).scope;
  const limit = access.memberClients.get(actor.id);
  return widens(clientIds, limit) || (limit && (upstreamIds?.length || tools))
    ? 'a member makes a key that reaches beyond their clients'
    : undefined;
}
