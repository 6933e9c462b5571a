import { Map } from 'immutable';
import type { Permission, Recorded, Slice } from '#libs/kernel';
import { type ClientsState, evolveClients, NO_CLIENTS } from '../clients/clients.slice.js';
import { withMemberLimit, withoutClient } from '../clients/limits.rules.js';
import type { AccessEvent, DelegationTerms, InvitationTerms, KeyTerms } from './access.events.js';
import { type Role, roleAllows, WITHIN_CLIENTS } from './roles.rules.js';

export interface Key extends KeyTerms {
  readonly memberId: string;
  readonly createdAtMs: number;
}

export interface Invitation extends InvitationTerms {
  readonly inviterId: string;
}

export type Delegation = DelegationTerms & { readonly createdAtMs: number };

interface Restore {
  readonly atMs: number;
  readonly backupAtMs: number | null;
  readonly reviewedAtMs: number | null;
}

/** Holds only what is in force: a revoked key or a removed member is simply absent. */
export interface AccessState {
  readonly tenantName: string | null;
  readonly roles: Map<string, Role>;
  readonly clients: ClientsState;
  /** The members who are limited to clients. */
  readonly memberClients: Map<string, readonly string[]>;
  readonly keys: Map<string, Key>;
  readonly invitations: Map<string, Invitation>;
  readonly delegations: Map<string, Delegation>;
  /** How often each member's sessions have all been ended. A session lasts for one epoch. */
  readonly sessionEpochs: Map<string, number>;
  /** The members who have a second factor. */
  readonly secondFactors: Map<string, true>;
  readonly requiresSecondFactor: boolean;
  /** The last restore from a backup. */
  readonly restore?: Restore;
}

export interface WithAccess {
  readonly access: AccessState;
}

export function memberMay(access: AccessState, memberId: string, permission: Permission): boolean {
  const role = access.roles.get(memberId);
  if (role === undefined || !roleAllows(role, permission)) return false;
  return !access.memberClients.has(memberId) || WITHIN_CLIENTS.includes(permission);
}

/** Until then, any key or member may be one that was revoked or removed after the backup. */
export const awaitsReview = ({ restore }: AccessState): boolean => restore?.reviewedAtMs === null;

export const sessionEpochOf = (access: AccessState, memberId: string): number =>
  access.sessionEpochs.get(memberId, 0);

/** A key, a delegation or an invitation lasts only while the member behind it could still issue it. */
function withRoles(state: AccessState, roles: AccessState['roles']): AccessState {
  const next = { ...state, roles };
  return {
    ...next,
    keys: state.keys.filter((key) => memberMay(next, key.memberId, 'own_keys')),
    delegations: state.delegations.filter(({ memberId }) => memberMay(next, memberId, 'decide')),
    invitations: state.invitations.filter(({ inviterId }) =>
      memberMay(next, inviterId, 'manage_members'),
    ),
  };
}

/** Whoever had a session could have made a token or a chat link, and so would go on deciding. */
const withSessionsEnded = (state: AccessState, memberId: string): AccessState => ({
  ...state,
  sessionEpochs: state.sessionEpochs.update(memberId, 0, (n) => n + 1),
  delegations: state.delegations.filter((each) => each.memberId !== memberId),
});

function evolve(state: AccessState, event: Recorded<AccessEvent>): AccessState {
  const { type, data, atMs } = event;
  const { roles, keys, invitations, sessionEpochs, secondFactors } = state;
  switch (type) {
    case 'TenantCreated':
      return { ...state, tenantName: data.name, roles: roles.set(data.ownerId, 'owner') };
    case 'MemberInvited': {
      const unexpired = invitations.filter(({ expiresAtMs }) => expiresAtMs > atMs);
      return { ...state, invitations: unexpired.set(data.invitationId, data) };
    }
    case 'InvitationRevoked':
      return { ...state, invitations: invitations.delete(data.invitationId) };
    case 'MemberJoined':
      return {
        ...withMemberLimit(state, data.memberId, data.clientIds),
        roles: roles.set(data.memberId, data.role),
        invitations: invitations.delete(data.invitationId),
      };
    case 'MemberClientsSet':
      return withMemberLimit(state, data.memberId, data.clientIds ?? undefined);
    case 'ClientCreated':
    case 'ClientRenamed':
    case 'AccountsAssigned':
    case 'SpendTargetSet':
      return { ...state, clients: evolveClients(state.clients, event) };
    case 'ClientDeleted':
      return {
        ...withoutClient(state, data.clientId),
        clients: evolveClients(state.clients, event),
      };
    case 'MemberRoleChanged':
      return withRoles(state, roles.set(data.memberId, data.role));
    case 'MemberRemoved':
      return {
        ...withRoles(state, roles.delete(data.memberId)),
        memberClients: state.memberClients.delete(data.memberId),
        sessionEpochs: sessionEpochs.delete(data.memberId),
        secondFactors: secondFactors.delete(data.memberId),
      };
    case 'OwnershipTransferred':
      return withRoles(state, roles.set(data.fromMemberId, 'admin').set(data.toMemberId, 'owner'));
    case 'PasswordChanged':
    case 'SessionsEnded':
      return withSessionsEnded(state, data.memberId);
    case 'SecondFactorEnrolled':
      return {
        ...withSessionsEnded(state, data.memberId),
        secondFactors: secondFactors.set(data.memberId, true),
      };
    case 'SecondFactorRemoved':
      return {
        ...withSessionsEnded(state, data.memberId),
        secondFactors: secondFactors.delete(data.memberId),
      };
    case 'SecondFactorRequirementSet':
      return { ...state, requiresSecondFactor: data.isRequired };
    case 'KeyCreated':
      return { ...state, keys: keys.set(data.keyId, { ...data, createdAtMs: atMs }) };
    case 'KeyFeeCapSet': {
      const { keyId, dailyFeeCapMicros } = data;
      return { ...state, keys: keys.update(keyId, (key) => key && { ...key, dailyFeeCapMicros }) };
    }
    case 'KeyRevoked':
      return { ...state, keys: keys.delete(data.keyId) };
    case 'DelegationGranted': {
      const delegation = { ...data, createdAtMs: atMs };
      return { ...state, delegations: state.delegations.set(data.delegationId, delegation) };
    }
    case 'DelegationRevoked':
      return { ...state, delegations: state.delegations.delete(data.delegationId) };
    case 'TenantRestored':
      return {
        ...state,
        // A restore ends OAuth tokens, and their keys are of no use without them.
        keys: keys.filter(({ client }) => !client),
        delegations: Map(),
        invitations: Map(),
        sessionEpochs: roles.map(() => data.sessionEpoch),
        restore: { atMs, backupAtMs: data.backupAtMs, reviewedAtMs: null },
      };
    case 'RestoreReviewed':
      return { ...state, restore: state.restore && { ...state.restore, reviewedAtMs: atMs } };
    default:
      return state;
  }
}

export const accessSlice: Slice<AccessState, AccessEvent> = {
  name: 'access',
  version: 8,
  initialState: {
    tenantName: null,
    roles: Map(),
    clients: NO_CLIENTS,
    memberClients: Map(),
    keys: Map(),
    delegations: Map(),
    invitations: Map(),
    sessionEpochs: Map(),
    secondFactors: Map(),
    requiresSecondFactor: false,
  },
  evolve,
};
