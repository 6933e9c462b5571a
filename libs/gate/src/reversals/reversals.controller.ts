import { Controller, Param, Post } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { Endpoint, idSchema } from '#libs/http';
import { CurrentCaller } from '#libs/identity';
import { orThrow } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { approvalSchema, type ApprovalView } from '../approvals/approval.view.js';
import { Inbox } from '../approvals/inbox.js';
import type { GateState } from '../gate.state.js';
import { keepChange } from './revert.rules.js';
import { UndoChange } from './undo.handler.js';

const Decides = (summary: string): MethodDecorator =>
  Endpoint({ access: 'decide', admitsLimited: true, summary, response: approvalSchema });

@Controller('v1/approvals/:id')
export class ReversalsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly tenants: Tenants<GateState>,
    private readonly inbox: Inbox,
  ) {}

  @Post('undo')
  @Decides('Propose the reverse of a change that was made. The reply is a new, pending approval')
  async undo(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: idSchema }) id: string,
  ): Promise<ApprovalView> {
    return orThrow(await this.commands.execute(new UndoChange(caller, id)));
  }

  @Post('keep')
  @Decides("Cancel a temporary change's revert, so that the change stays")
  async keep(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: idSchema }) id: string,
  ): Promise<ApprovalView> {
    const before = await this.tenants.read(caller.tenantId);
    const change = orThrow(await this.inbox.load(caller, before, id));
    const decided = await this.tenants.decide(caller, (state) =>
      keepChange(state, caller.actor, change),
    );
    return orThrow(await this.inbox.after(caller, decided, id));
  }
}
