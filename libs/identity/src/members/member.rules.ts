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
import type { GrantableRole } from '../access/roles.rules.js';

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

export const invite = (
  state: WithAccess,
  actor: Actor,
  terms: InvitationTerms,
  nowMs: number,
): AccessDecision =>
  asMember(state, actor, 'manage_members', (inviterId): AccessDecision => {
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
  return accept({ type: 'MemberJoined', data: { memberId, invitationId, role: invitation.role } });
}

/** A tenant always has exactly one owner, so nothing but a transfer may touch that role. */
const onNonOwner = (
  state: WithAccess,
  actor: Actor,
  permission: Permission,
  memberId: string,
  change: (actorId: string) => AccessEvent,
): AccessDecision =>
  asMember(state, actor, permission, (actorId): AccessDecision => {
    const role = state.access.roles.get(memberId);
    if (!role) return refuse(notFound('member'));
    return role === 'owner' ? refuse(IS_OWNER) : accept(change(actorId));
  });

export const changeRole = (
  state: WithAccess,
  actor: Actor,
  memberId: string,
  role: GrantableRole,
): AccessDecision =>
  onNonOwner(state, actor, 'manage_members', memberId, () => ({
    type: 'MemberRoleChanged',
    data: { memberId, role },
  }));

export const removeMember = (state: WithAccess, actor: Actor, memberId: string): AccessDecision =>
  onNonOwner(state, actor, 'manage_members', memberId, () => ({
    type: 'MemberRemoved',
    data: { memberId },
  }));

export const transferOwnership = (
  state: WithAccess,
  actor: Actor,
  toMemberId: string,
): AccessDecision =>
  onNonOwner(state, actor, 'transfer_ownership', toMemberId, (fromMemberId) => ({
    type: 'OwnershipTransferred',
    data: { fromMemberId, toMemberId },
  }));
