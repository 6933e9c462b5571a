import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '#libs/database';
import { Endpoint, IdParam } from '#libs/http';
import {
  orThrow,
  type Page,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { CurrentCaller } from '../access/access.guard.js';
import type { WithAccess } from '../access/access.slice.js';
import { GRANTABLE_ROLES, ROLES } from '../access/roles.rules.js';
import { clientIdsSchema, clientLimitSchema } from '../clients/client.schema.js';
import { visibleMembers } from '../clients/visibility.rules.js';
import { ScopeDirectory } from '../identity.options.js';
import { Logins } from '../login/logins.js';
import { Tokens } from '../tokens.js';
import { changeMember, removeMember, transferOwnership } from './member.rules.js';

const memberSchema = z.object({
  id: z.string(),
  email: z.string().nullable(),
  role: z.enum(ROLES),
  clientIds: clientLimitSchema,
  hasSecondFactor: z.boolean(),
});
const removedSchema = z.object({
  connections: z
    .array(
      z.object({
        id: z.string(),
        platform: z.string(),
        sandbox: z.boolean(),
        accountIds: z.array(z.string()).readonly(),
      }),
    )
    .describe('The ad connections that they authorised. These go on, with their credentials.'),
});
const changeSchema = z
  .strictObject({ role: z.enum(GRANTABLE_ROLES).optional(), clientIds: clientIdsSchema })
  .refine(({ role, clientIds }) => role ?? clientIds !== undefined, {
    path: ['role'],
    message: 'is required, unless clientIds is given',
  });

@Controller('v1/members')
export class MembersController {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly database: Database,
    private readonly scopes: ScopeDirectory,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List members',
    response: pageSchema(memberSchema),
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<z.infer<typeof memberSchema>>> {
    const state = await this.tenants.read(tenantId);
    const { roles, secondFactors } = state.access;
    const visible = visibleMembers(state, actor);
    const emails = await new Logins(this.database).emailsByMember(tenantId);
    const members = [...roles]
      .filter(([id]) => visible.has(id))
      .map(([id, role]) => ({
        id,
        email: emails.get(id) ?? null,
        role,
        clientIds: visible.get(id) ?? null,
        hasSecondFactor: secondFactors.has(id),
      }));
    members.sort((a, b) => (a.email ?? a.id).localeCompare(b.email ?? b.id));
    return pageOf(members, page);
  }

  @Patch(':id')
  @Endpoint({ access: 'manage_members', summary: "Change a member's role or clients" })
  changeRole(
    @CurrentCaller() caller: Caller,
    @IdParam() memberId: string,
    @Body({ schema: changeSchema }) change: z.infer<typeof changeSchema>,
  ): Promise<void> {
    return this.tenants.command(caller, (state) =>
      changeMember(state, caller.actor, memberId, change),
    );
  }

  @Delete(':id')
  @Endpoint({
    access: 'manage_members',
    summary: 'Remove a member, and end all that acts in their name',
    response: removedSchema,
  })
  async remove(
    @CurrentCaller() caller: Caller,
    @IdParam() memberId: string,
  ): Promise<z.infer<typeof removedSchema>> {
    const { reply, state } = await this.tenants.decide(caller, (before) =>
      removeMember(before, caller.actor, memberId),
    );
    orThrow(reply);
    // The event has already ended their access. This erases what names them.
    await new Logins(this.database).remove(memberId);
    await new Tokens(this.database, 'refresh').discard(memberId);
    return { connections: this.scopes.connectionsAuthorisedBy(state, memberId) };
  }

  @Post(':id/transfer-ownership')
  @Endpoint({ access: 'transfer_ownership', summary: 'Make a member the owner; become an admin' })
  transferOwnership(@CurrentCaller() caller: Caller, @IdParam() memberId: string): Promise<void> {
    return this.tenants.command(caller, (state) =>
      transferOwnership(state, caller.actor, memberId),
    );
  }
}
