import { randomUUID } from 'node:crypto';
import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '#libs/database';
import { Endpoint, IdParam } from '#libs/http';
import {
  Clock,
  DAY_MS,
  type Page,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  toTimestamp,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { InvitationTerms } from '../access/access.events.js';
import { CurrentCaller } from '../access/access.guard.js';
import type { WithAccess } from '../access/access.slice.js';
import { GRANTABLE_ROLES } from '../access/roles.rules.js';
import { clientIdsSchema, clientLimitSchema } from '../clients/client.schema.js';
import { IdentityOptions } from '../identity.options.js';
import { Tokens } from '../tokens.js';
import { invite, revokeInvitation } from './member.rules.js';

const INVITATION_LASTS_MS = 7 * DAY_MS;

const newInvitationSchema = z.strictObject({
  role: z.enum(GRANTABLE_ROLES),
  clientIds: clientIdsSchema,
});
const invitationSchema = z.object({
  id: z.string(),
  role: z.enum(GRANTABLE_ROLES),
  clientIds: clientLimitSchema,
  expiresAt: z.iso.datetime(),
});
const createdSchema = invitationSchema.extend({
  url: z.string().describe('Works once, for whoever opens it. Shown only this once.'),
  token: z.string(),
});

type InvitationView = z.infer<typeof invitationSchema>;

const viewOf = ({
  invitationId,
  role,
  clientIds,
  expiresAtMs,
}: InvitationTerms): InvitationView => ({
  id: invitationId,
  role,
  clientIds: clientIds ?? null,
  expiresAt: toTimestamp(expiresAtMs),
});

@Controller('v1/invitations')
export class InvitationsController {
  private readonly tokens: Tokens;

  constructor(
    database: Database,
    private readonly tenants: Tenants<WithAccess>,
    private readonly options: IdentityOptions,
    private readonly clock: Clock,
  ) {
    this.tokens = new Tokens(database, 'invitation');
  }

  @Post()
  @Endpoint({
    access: 'manage_members',
    summary: 'Make an invitation link',
    response: createdSchema,
    status: 201,
  })
  async create(
    @CurrentCaller() caller: Caller,
    @Body({ schema: newInvitationSchema }) { role, clientIds }: z.infer<typeof newInvitationSchema>,
  ): Promise<z.infer<typeof createdSchema>> {
    const expiresAtMs = this.clock.nowMs() + INVITATION_LASTS_MS;
    const terms = {
      invitationId: randomUUID(),
      role,
      expiresAtMs,
      ...(clientIds && { clientIds }),
    };
    await this.tenants.command(caller, (state, nowMs) => invite(state, caller.actor, terms, nowMs));
    const subject = { tenantId: caller.tenantId, subjectId: terms.invitationId };
    const token = await this.tokens.issue(subject, expiresAtMs);
    // In the fragment, the token stays out of proxies' logs.
    return { ...viewOf(terms), token, url: `${this.options.publicUrl}/app/join#token=${token}` };
  }

  @Get()
  @Endpoint({
    access: 'manage_members',
    summary: 'List open invitations',
    response: pageSchema(invitationSchema),
  })
  async list(
    @CurrentCaller() { tenantId }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<InvitationView>> {
    const { invitations } = (await this.tenants.read(tenantId)).access;
    const open = [...invitations.values()].filter((i) => i.expiresAtMs > this.clock.nowMs());
    return pageOf(open.toSorted((a, b) => a.expiresAtMs - b.expiresAtMs).map(viewOf), page);
  }

  @Delete(':id')
  @Endpoint({ access: 'manage_members', summary: 'Withdraw an invitation' })
  async revoke(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<void> {
    await this.tenants.command(caller, (state) => revokeInvitation(state, caller.actor, id));
    await this.tokens.discard(id);
  }
}
