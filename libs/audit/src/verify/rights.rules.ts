import { lacking, type WithAccess } from '#libs/identity';
import type { Permission, Recorded } from '#libs/kernel';
import { faultInLimits } from './reach.rules.js';

/** An approval or an allowance is only as good as the events that gave its author the right. */
const PERMISSION_NEEDED = new Map<string, Permission>([
  ['PolicySet', 'manage_policy'],
  ['WatchSet', 'manage_policy'],
  ['ToolTermsSet', 'manage_policy'],
  ['UpstreamAdded', 'manage_connections'],
  ['UpstreamCredentialsReplaced', 'manage_connections'],
  ['FreezeLifted', 'unfreeze'],
  ['MemberInvited', 'manage_members'],
  ['MemberRoleChanged', 'manage_members'],
  ['MemberClientsSet', 'manage_members'],
  ['AccountsAssigned', 'manage_connections'],
  ['ClientDeleted', 'manage_connections'],
  ['SecondFactorRequirementSet', 'manage_members'],
  ['OwnershipTransferred', 'transfer_ownership'],
  ['ModelEndpointSet', 'manage_connections'],
  ['KeyCreated', 'own_keys'],
  ['DelegationGranted', 'decide'],
  ['ApprovalEdited', 'decide'],
]);

/** Why an event's actor had no right to it, given the state before it. */
export function faultInRights(state: WithAccess, event: Recorded): string | undefined {
  const { type, actor, data, atMs } = event;
  if (type === 'TenantCreated' && state.access.tenantName !== null) {
    return 'it creates the tenant a second time';
  }
  const widening = faultInLimits(state, event);
  if (widening) return widening;
  if (type === 'MemberJoined') {
    const { invitationId, role } = data as { invitationId: string; role: string };
    const invitation = state.access.invitations.get(invitationId);
    const isInvited = invitation?.role === role && atMs < invitation.expiresAtMs;
    return isInvited ? undefined : `a member joins as ${role} without an invitation to that role`;
  }
  const permission = PERMISSION_NEEDED.get(type);
  return permission && lacking(state, actor, permission)
    ? `its actor was not a member with the "${permission}" permission`
    : undefined;
}
