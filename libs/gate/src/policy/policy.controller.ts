import { Body, Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint } from '#libs/http';
import { CurrentCaller } from '#libs/identity';
import { orThrow } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { GateState } from '../gate.state.js';
import { setFreeze, setPolicy } from './policy.rules.js';
import { policySchema, policyView, storedPolicySchema } from './policy.schema.js';
import type { Policy } from './policy.slice.js';
import { PolicyReplays } from './replay/policy-replays.js';
import { type PolicyReplay, replaySchema } from './replay/replay.schema.js';

const freezeSchema = z.object({ frozen: z.boolean() });
type Freeze = z.infer<typeof freezeSchema>;

@Controller('v1')
export class PolicyController {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly replays: PolicyReplays,
  ) {}

  @Get('policy')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'The policy in force',
    response: storedPolicySchema,
  })
  async policy(@CurrentCaller() { tenantId }: Caller): Promise<Policy> {
    return policyView((await this.tenants.read(tenantId)).policy);
  }

  @Put('policy')
  @Endpoint({
    access: 'manage_policy',
    summary: 'Replace the policy',
    response: storedPolicySchema,
  })
  setPolicy(
    @CurrentCaller() caller: Caller,
    @Body({ schema: policySchema }) policy: Policy,
  ): Promise<Policy> {
    return this.tenants.command(caller, (state) => setPolicy(state, caller.actor, policy));
  }

  @Post('policy/replay')
  @Endpoint({
    access: 'manage_policy',
    summary: 'See what a policy would have done in the last 30 days. It stores nothing',
    response: replaySchema,
  })
  async replay(
    @CurrentCaller() { tenantId }: Caller,
    @Body({ schema: policySchema }) policy: Policy,
  ): Promise<PolicyReplay> {
    return orThrow(await this.replays.replay(tenantId, policy));
  }

  @Get('freeze')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'Whether writes are frozen',
    response: freezeSchema,
  })
  async frozen(@CurrentCaller() { tenantId }: Caller): Promise<Freeze> {
    return { frozen: (await this.tenants.read(tenantId)).policy.isFrozen };
  }

  @Put('freeze')
  @Endpoint({ access: 'freeze', summary: "Stop all agents' writes", response: freezeSchema })
  freeze(@CurrentCaller() caller: Caller): Promise<Freeze> {
    return this.setFreeze(caller, true);
  }

  @Delete('freeze')
  @Endpoint({ access: 'unfreeze', summary: 'Lift the freeze', response: freezeSchema })
  unfreeze(@CurrentCaller() caller: Caller): Promise<Freeze> {
    return this.setFreeze(caller, false);
  }

  private async setFreeze(caller: Caller, frozen: boolean): Promise<Freeze> {
    await this.tenants.command(caller, (state) => setFreeze(state, caller.actor, frozen));
    return { frozen };
  }
}
