import { Body, Controller, Get, Post } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '#libs/database';
import { actorReaches, type GateState } from '#libs/gate';
import { Endpoint, idSchema } from '#libs/http';
import { type ClientLimit, clientsWithin, CurrentCaller, Logins, ROLES } from '#libs/identity';
import { toTimestamp } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { review, type Review } from './restore.rules.js';

const restoreSchema = z.object({
  awaitsReview: z.boolean(),
  restoredAt: z.iso.datetime().nullable(),
  backupTakenAt: z.iso.datetime().nullable().describe('Null if the operator used other tools.'),
  unknownApprovals: z.int().describe('How many a person has yet to settle.'),
});

const limitSchema = z
  .array(z.string())
  .optional()
  .describe('The labels of the clients that it is limited to, as the backup had them.');
const toReviewSchema = z.object({
  keys: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      access: z.enum(['read', 'write']),
      memberId: z.string(),
      clients: limitSchema,
      createdAt: z.iso.datetime(),
    }),
  ),
  members: z.array(
    z.object({
      id: z.string(),
      email: z.string().nullable(),
      role: z.enum(ROLES),
      clients: limitSchema,
    }),
  ),
  hasAllowances: z.boolean(),
});

const ids = z.array(idSchema).max(1_000);
const reviewSchema = z.strictObject({
  keepKeyIds: ids.describe('Every other key is revoked.'),
  keepMemberIds: ids.describe('Every other member but the owner is removed, with their keys.'),
  keepAllowances: z.boolean().describe('Those that stay apply again a day after the review.'),
});

@Controller('v1/restore')
export class RestoreController {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly database: Database,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'The last restore from a backup',
    response: restoreSchema,
  })
  async last(@CurrentCaller() { tenantId, actor }: Caller): Promise<z.infer<typeof restoreSchema>> {
    const state = await this.tenants.read(tenantId);
    const { restore } = state.access;
    return {
      awaitsReview: restore?.reviewedAtMs === null,
      restoredAt: restore ? toTimestamp(restore.atMs) : null,
      backupTakenAt: restore?.backupAtMs ? toTimestamp(restore.backupAtMs) : null,
      unknownApprovals: state.approvals.open.count(
        (approval) => approval.status === 'unknown' && actorReaches(state, actor, approval),
      ),
    };
  }

  @Get('review')
  @Endpoint({
    access: 'review_restore',
    summary: 'Every key and member that a review decides on',
    response: toReviewSchema,
  })
  async toReview(@CurrentCaller() { tenantId }: Caller): Promise<z.infer<typeof toReviewSchema>> {
    const state = await this.tenants.read(tenantId);
    const { access, policy } = state;
    const labelsOf = (limit: ClientLimit): string[] | undefined =>
      limit && clientsWithin(state, limit).map(({ label }) => label);
    const emails = await new Logins(this.database).emailsByMember(tenantId);
    const keys = [...access.keys.values()].sort((a, b) => a.createdAtMs - b.createdAtMs);
    const members = [...access.roles].map(([id, role]) => ({
      id,
      email: emails.get(id) ?? null,
      role,
      clients: labelsOf(access.memberClients.get(id)),
    }));
    return {
      keys: keys.map((key) => ({
        id: key.keyId,
        name: key.name,
        access: key.access,
        memberId: key.memberId,
        clients: labelsOf(key.scope.clientIds),
        createdAt: toTimestamp(key.createdAtMs),
      })),
      members: members.sort((a, b) => (a.email ?? a.id).localeCompare(b.email ?? b.id)),
      hasAllowances: policy.allowances.length > 0 || policy.unaskedCuts !== undefined,
    };
  }

  @Post('review')
  @Endpoint({
    access: 'review_restore',
    summary: 'Say which keys, members and allowances outlast a restore, and lift its freeze',
  })
  async review(
    @CurrentCaller() caller: Caller,
    @Body({ schema: reviewSchema }) kept: Review,
  ): Promise<void> {
    const removed = await this.tenants.command(caller, (state) =>
      review(state, caller.actor, kept),
    );
    for (const memberId of removed) await new Logins(this.database).remove(memberId);
  }
}
