import { randomUUID } from 'node:crypto';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { scopeOf } from '#libs/identity';
import { type JsonObject, notFound, Refusal } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { GateState } from '../gate.state.js';
import { contextFor, runPreview } from '../tools/run-tool.js';
import { ToolCatalog } from '../tools/tool-catalog.js';
import type { ApprovalView } from './approval.view.js';
import { Inbox } from './inbox.js';
import { requestAndGrant } from './member-write.rules.js';
import { toStored } from './request.rules.js';

/** A member's own write. It is free, no freeze holds it, and it is sent as any approved write is. */
export class WriteAsMember extends Command<ApprovalView | Refusal> {
  constructor(
    readonly caller: Caller,
    readonly toolName: string,
    readonly input: JsonObject,
  ) {
    super();
  }
}

@CommandHandler(WriteAsMember)
export class WriteAsMemberHandler implements ICommandHandler<WriteAsMember> {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly catalog: ToolCatalog,
    private readonly inbox: Inbox,
  ) {}

  async execute({ caller, toolName, input }: WriteAsMember): Promise<ApprovalView | Refusal> {
    const tool = this.catalog.find(toolName);
    if (tool?.tier !== 'write') return notFound('tool');
    const parsed = tool.parse(input);
    if (parsed instanceof Refusal) return parsed;
    const { reason, ...args } = parsed;
    const before = await this.tenants.read(caller.tenantId);
    const context = {
      ...contextFor(caller.tenantId, before, null),
      scope: scopeOf(before, caller.actor),
    };
    const proposal = await runPreview(tool, args, context);
    if (proposal instanceof Refusal) return proposal;

    const write = {
      approvalId: randomUUID(),
      tool: toolName,
      args,
      reason,
      proposal: toStored(proposal),
    };
    const { state, reply } = await this.tenants.decide(caller, (current, nowMs) =>
      requestAndGrant(current, caller.actor, write, nowMs),
    );
    return reply instanceof Refusal ? reply : this.inbox.find(caller, state, reply);
  }
}
