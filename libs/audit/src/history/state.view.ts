import { z } from 'zod';
import { approvalSchema, policyView, storedPolicySchema, viewOf } from '#libs/gate';
import { moneySchema, toTimestamp } from '#libs/kernel';
import { balanceOf } from '#libs/ledger';
import type { Past } from './past-state.js';

export const stateSchema = z
  .object({
    at: z.iso.datetime(),
    revision: z.int().describe('Of the last event by then.'),
    hash: z.string(),
    balance: z.object({ available: moneySchema, reserved: moneySchema }),
    policy: storedPolicySchema,
    frozen: z.boolean(),
    members: z.array(
      z.object({
        id: z.string(),
        email: z.string().nullable(),
        role: z.string(),
        clientIds: z.array(z.string()).readonly().optional(),
      }),
    ),
    keys: z
      .array(
        z.object({
          id: z.string(),
          name: z.string(),
          access: z.enum(['read', 'write']),
          memberId: z.string(),
          platforms: z.array(z.string()).readonly().optional(),
          accountIds: z.array(z.string()).readonly().optional(),
          clientIds: z.array(z.string()).readonly().optional(),
          createdAt: z.iso.datetime(),
          expiresAt: z.iso.datetime().nullable(),
        }),
      )
      .describe('Those that were neither revoked nor expired.'),
    pendingApprovals: z.array(approvalSchema).describe('Those that waited for a person.'),
    approvalsInProgress: z.array(approvalSchema).describe('Approved, executing or unknown.'),
  })
  .meta({ id: 'PastState' });

export type StateView = z.infer<typeof stateSchema>;

export function stateViewOf(
  { state, revision, hash }: Past,
  atMs: number,
  emails: ReadonlyMap<string, string>,
  publicUrl: string,
): StateView {
  const { access, policy, ledger, approvals } = state;
  const open = [...approvals.open.values()]
    // One that had run out may have been ended only later, such as after an outage.
    .filter(({ status, expiresAtMs }) => status !== 'pending' || atMs < expiresAtMs)
    .sort((left, right) => right.revision - left.revision)
    .map((approval) => viewOf(state, approval, publicUrl, atMs));
  return {
    at: toTimestamp(atMs),
    revision,
    hash,
    balance: balanceOf(ledger),
    policy: policyView(policy),
    frozen: policy.isFrozen,
    members: [...access.roles].map(([id, role]) => ({
      id,
      email: emails.get(id) ?? null,
      role,
      clientIds: access.memberClients.get(id),
    })),
    keys: [...access.keys.values()]
      .filter(({ expiresAtMs }) => atMs < (expiresAtMs ?? Infinity))
      .sort((left, right) => right.createdAtMs - left.createdAtMs)
      .map((key) => ({
        id: key.keyId,
        name: key.name,
        access: key.access,
        memberId: key.memberId,
        ...key.scope,
        createdAt: toTimestamp(key.createdAtMs),
        expiresAt: key.expiresAtMs === null ? null : toTimestamp(key.expiresAtMs),
      })),
    pendingApprovals: open.filter(({ status }) => status === 'pending'),
    approvalsInProgress: open.filter(({ status }) => status !== 'pending'),
  };
}
