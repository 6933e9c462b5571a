import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { approvalSchema, ExecutedWrites, GateOptions, type GateState, viewOf } from '#libs/gate';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller, scopeOf } from '#libs/identity';
import { Clock, orThrow } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { accountInScope } from '../tools/scope.rules.js';

const CHANGES_SHOWN = 6;

const changesSchema = z.object({ items: z.array(approvalSchema) });

@Controller('v1/accounts/:accountId/campaigns/:campaignId')
export class ChangesController {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly executed: ExecutedWrites,
    private readonly options: GateOptions,
    private readonly clock: Clock,
  ) {}

  @Get('changes')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'The last few changes made to a campaign from here, newest first',
    response: changesSchema,
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @IdParam('accountId') accountId: string,
    @IdParam('campaignId') campaignId: string,
  ): Promise<z.infer<typeof changesSchema>> {
    const state = await this.tenants.read(tenantId);
    orThrow(accountInScope({ state, scope: scopeOf(state, actor) }, accountId));
    const argument = ['campaignId', campaignId] as const;
    const writes = await this.executed.lastWith(tenantId, accountId, argument, CHANGES_SHOWN);
    const nowMs = this.clock.nowMs();
    return { items: writes.map((write) => viewOf(state, write, this.options.publicUrl, nowMs)) };
  }
}
