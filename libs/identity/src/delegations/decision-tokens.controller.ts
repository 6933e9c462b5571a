import { Body, Controller, Delete, Get, Post } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import { toTimestamp } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { CurrentCaller } from '../access/access.guard.js';
import type { WithAccess } from '../access/access.slice.js';
import { DecisionTokens } from './decision-tokens.js';
import { visibleDelegations } from './delegation.rules.js';

const newTokenSchema = z.strictObject({ name: z.string().trim().min(1).max(100) });
const createdSchema = z.object({ id: z.string(), token: z.string().describe('Shown only now.') });
const listSchema = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      memberId: z.string(),
      createdAt: z.iso.datetime(),
    }),
  ),
});

@Controller('v1/decision-tokens')
export class DecisionTokensController {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly tokens: DecisionTokens,
  ) {}

  @Get()
  @Endpoint({
    access: 'decide',
    admitsLimited: true,
    summary: "List your decision tokens, or as an admin everyone's",
    response: listSchema,
  })
  async list(@CurrentCaller() { tenantId, actor }: Caller): Promise<z.infer<typeof listSchema>> {
    const tokens = visibleDelegations(await this.tenants.read(tenantId), actor, 'token');
    return {
      items: tokens.map(({ delegationId: id, name, memberId, createdAtMs }) => ({
        id,
        name,
        memberId,
        createdAt: toTimestamp(createdAtMs),
      })),
    };
  }

  @Post()
  @Endpoint({
    access: 'decide',
    admitsLimited: true,
    summary: 'Create a token that reads, approves and rejects approvals as you',
    response: createdSchema,
    status: 201,
  })
  create(
    @CurrentCaller() caller: Caller,
    @Body({ schema: newTokenSchema }) { name }: z.infer<typeof newTokenSchema>,
  ): Promise<z.infer<typeof createdSchema>> {
    return this.tokens.create(caller, name);
  }

  @Delete(':id')
  @Endpoint({ access: 'decide', admitsLimited: true, summary: 'Revoke a decision token' })
  revoke(@CurrentCaller() caller: Caller, @IdParam() id: string): Promise<void> {
    return this.tokens.revoke(caller, id);
  }
}
