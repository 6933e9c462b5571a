import {
  accept,
  type Actor,
  type Decision,
  notFound,
  type Permission,
  Refusal,
  refuse,
} from '#libs/kernel';
import type { AccessEvent, InvitationTerms } from '../access/access.events.js';
import type { WithAccess } from '../access/access.slice.js';
import { asMember } from '../access/authority.rules.js';
import type { GrantableRole, Role } from '../access/roles.rules.js';
import { unknownClient } from '../clients/client.rules.js';
import { type ClientLimit, isWithin } from '../clients/reach.rules.js';

type AccessDecision = Decision<AccessEvent>;

const MAX_MEMBERS_AND_INVITATIONS = 1_000;

export const INVALID_INVITATION = new Refusal(
  403,
  'invalid_invitation',
  'This invitation is wrong, used, expired or withdrawn. Ask an admin for a new one.',
);

const IS_OWNER = new Refusal(
  409,
  'member_is_owner',
  'This member is the owner. Transfer ownership to someone else first.',
);

const MANAGES_ALL = new Refusal(
  409,
  'role_cannot_be_limited',
  'An owner or admin manages the whole workspace. Only an approver or a viewer can be limited to clients.',
);

const whyNotLimited = (state: WithAccess, role: Role, limit: ClientLimit): Refusal | undefined =>
  limit && (role === 'admin' || role === 'owner') ? MANAGES_ALL : unknownClient(state, limit);

export const invite = (
  state: WithAccess,
  actor: Actor,
  terms: InvitationTerms,
  nowMs: number,
): AccessDecision =>
  asMember(state, actor, 'manage_members', (inviterId): AccessDecision => {
    const refusal = whyNotLimited(state, terms.role, terms.clientIds);
    if (refusal) return refuse(refusal);
    const { roles, invitations } = state.access;
    const unexpired = invitations.count(({ expiresAtMs }) => expiresAtMs > nowMs);
    if (roles.size + unexpired >= MAX_MEMBERS_AND_INVITATIONS) {
      const message = `A tenant may have ${MAX_MEMBERS_AND_INVITATIONS} members and invitations.`;
      return refuse(new Refusal(409, 'too_many_members', message));
    }
    return accept({ type: 'MemberInvited', data: { ...terms, inviterId } });
  });

export const revokeInvitation = (
  state: WithAccess,
  actor: Actor,
  invitationId: string,
): AccessDecision =>
  asMember(state, actor, 'manage_members', (): AccessDecision =>
    state.access.invitations.has(invitationId)
      ? accept({ type: 'InvitationRevoked', data: { invitationId } })
      : refuse(notFound('invitation')),
  );

export function join(
  { access }: WithAccess,
  invitationId: string,
  memberId: string,
  nowMs: number,
): AccessDecision {
  const invitation = access.invitations.get(invitationId);
  if (!invitation || nowMs >= invitation.expiresAtMs) return refuse(INVALID_INVITATION);
  const { role, clientIds } = invitation;
  const data = { memberId, invitationId, role, ...(clientIds && { clientIds }) };
  return accept({ type: 'MemberJoined', data });
}

/** A tenant always has exactly one owner, so nothing but a transfer may touch that role. */
const onNonOwner = (
  state: WithAccess,
  actor: Actor,
  permission: Permission,
  memberId: string,
  change: (actorId: string, role: GrantableRole) => AccessDecision,
): AccessDecision =>
  asMember(state, actor, permission, (actorId): AccessDecision => {
    const role = state.access.roles.get(memberId);
    if (!role) return refuse(notFound('member'));
    return role === 'owner' ? refuse(IS_OWNER) : change(actorId, role);
  });

/** What is left out stays, so a change of role never lifts a limit. */
export const changeMember = (
  state: WithAccess,
  actor: Actor,
  memberId: string,
  { role, clientIds }: { role?: GrantableRole; clientIds?: readonly string[] | null },
): AccessDecision =>
  onNonOwner(state, actor, 'manage_members', memberId, (_actorId, oldRole) => {
    const old = state.access.memberClients.get(memberId);
    const limit = clientIds === undefined ? old : (clientIds ?? undefined);
    const refusal = whyNotLimited(state, role ?? oldRole, limit);
    if (refusal) return refuse(refusal);
    const events: AccessEvent[] = [];
    if (role) events.push({ type: 'MemberRoleChanged', data: { memberId, role } });
    if (!isWithin(limit, old) || !isWithin(old, limit)) {
      events.push({ type: 'MemberClientsSet', data: { memberId, clientIds: limit ?? null } });
    }
    return accept(...events);
  });

export const removeMember = (state: WithAccess, actor: Actor, memberId: string): AccessDecision =>
  onNonOwner(state, actor, 'manage_members', memberId, () =>
    accept({ type: 'MemberRemoved', data: { memberId } }),
  );

export const transferOwnership = (
  state: WithAccess,
  actor: Actor,
  toMemberId: string,
): AccessDecision =>
  onNonOwner(state, actor, 'transfer_ownership', toMemberId, (fromMemberId) =>
    state.access.memberClients.has(toMemberId)
      ? refuse(MANAGES_ALL)
      : accept({ type: 'OwnershipTransferred', data: { fromMemberId, toMemberId } }),
  );
