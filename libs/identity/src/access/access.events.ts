import type { EventDraft } from '#libs/kernel';
import type { ClientEvent } from '../clients/clients.slice.js';
import type { GrantableRole } from './roles.rules.js';

/** An absent list means all. */
export interface KeyScope {
  readonly platforms?: readonly string[];
  readonly accountIds?: readonly string[];
  /** Never wider than its member's limit. Empty once its last client is gone. */
  readonly clientIds?: readonly string[];
  /** These two cover the tenant's own tools. With neither, a key that has a list above gets none. */
  readonly upstreamIds?: readonly string[];
  readonly tools?: readonly string[];
}

/** The OAuth client that a key was made for. Its name is its own claim. */
interface KeyClient {
  readonly id: string;
  readonly name: string | null;
  readonly redirectUri: string;
}

export interface KeyTerms {
  readonly keyId: string;
  readonly name: string;
  readonly access: 'read' | 'write';
  readonly scope: KeyScope;
  readonly expiresAtMs: number | null;
  /** In the billing currency, for each UTC day. Absent for no cap. */
  readonly dailyFeeCapMicros?: string;
  /** Such a key has no secret: the client holds tokens that name it. */
  readonly client?: KeyClient;
}

/** `spentTodayMicros` comes with a key's first cap, since its fees were not counted before. */
export type KeyFeeCapSet = EventDraft<
  'KeyFeeCapSet',
  Pick<KeyTerms, 'keyId' | 'dailyFeeCapMicros'> & { spentTodayMicros?: string }
>;

export interface InvitationTerms {
  readonly invitationId: string;
  readonly role: GrantableRole;
  readonly clientIds?: readonly string[];
  readonly expiresAtMs: number;
}

/** Lets a token, or an account in a chat channel, read and decide approvals as one member. */
export type DelegationTerms = { readonly delegationId: string; readonly memberId: string } & (
  | { readonly kind: 'token'; readonly name: string }
  | { readonly kind: 'chat'; readonly channelId: string }
);

export type DelegationEvent =
  | EventDraft<'DelegationGranted', DelegationTerms>
  | EventDraft<'DelegationRevoked', { delegationId: string }>;

export type PasswordProof = 'current_password' | 'reset_link';

/** `backupAtMs` is null if the operator's own tools put the data back. */
export type TenantRestored = EventDraft<
  'TenantRestored',
  { backupAtMs: number | null; sessionEpoch: number }
>;

export type AccessEvent =
  | TenantRestored
  | DelegationEvent
  | ClientEvent
  | EventDraft<'RestoreReviewed', Record<string, never>>
  | EventDraft<'TenantCreated', { name: string; ownerId: string }>
  | EventDraft<'MemberInvited', InvitationTerms & { inviterId: string }>
  | EventDraft<'InvitationRevoked', { invitationId: string }>
  | EventDraft<'MemberJoined', { memberId: string } & Omit<InvitationTerms, 'expiresAtMs'>>
  | EventDraft<'MemberClientsSet', { memberId: string; clientIds: readonly string[] | null }>
  | EventDraft<'MemberRoleChanged', { memberId: string; role: GrantableRole }>
  | EventDraft<'MemberRemoved', { memberId: string }>
  | EventDraft<'OwnershipTransferred', { fromMemberId: string; toMemberId: string }>
  | EventDraft<'PasswordChanged', { memberId: string; proof: PasswordProof }>
  | EventDraft<'PasswordResetLinkPrinted', { memberId: string }>
  | EventDraft<'SessionsEnded', { memberId: string }>
  | EventDraft<'SecondFactorEnrolled' | 'RecoveryCodesReplaced', { memberId: string }>
  | EventDraft<'SecondFactorRemoved', { memberId: string }>
  | EventDraft<'RecoveryCodeUsed', { memberId: string }>
  | EventDraft<'SecondFactorRequirementSet', { isRequired: boolean }>
  | EventDraft<'KeyCreated', KeyTerms & { memberId: string }>
  | KeyFeeCapSet
  | EventDraft<'KeyRevoked', { keyId: string }>;
