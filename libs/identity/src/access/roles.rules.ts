import type { Permission } from '#libs/kernel';

export const GRANTABLE_ROLES = ['admin', 'approver', 'viewer'] as const;
export const ROLES = ['owner', ...GRANTABLE_ROLES] as const;
export type GrantableRole = (typeof GRANTABLE_ROLES)[number];
export type Role = (typeof ROLES)[number];

const VIEWER: readonly Permission[] = ['view', 'own_login'];
// Stopping is safe for anyone who may decide. Starting again is not.
const APPROVER: readonly Permission[] = [...VIEWER, 'decide', 'freeze', 'own_keys'];
const ADMIN: readonly Permission[] = [
  ...APPROVER,
  'unfreeze',
  'manage_keys',
  'manage_members',
  'manage_policy',
  'manage_connections',
  'manage_billing',
  'manage_channels',
];
export const PERMISSIONS: Record<Role, readonly Permission[]> = {
  viewer: VIEWER,
  approver: APPROVER,
  admin: ADMIN,
  owner: [...ADMIN, 'review_restore', 'transfer_ownership'],
};

/** Every other permission acts on the whole workspace, so a limit to clients takes it away. */
export const WITHIN_CLIENTS: readonly Permission[] = [...VIEWER, 'decide', 'own_keys'];

export const roleAllows = (role: Role, permission: Permission): boolean =>
  PERMISSIONS[role].includes(permission);
