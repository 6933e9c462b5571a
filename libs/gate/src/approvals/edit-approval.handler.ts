import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { notFound, Refusal } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { GateState } from '../gate.state.js';
import { contextFor, runPreview } from '../tools/run-tool.js';
import { ToolCatalog } from '../tools/tool-catalog.js';
import type { ApprovalView } from './approval.view.js';
import { Inbox } from './inbox.js';
import { toStored } from './request.rules.js';
import { edit, NOT_OPEN, type Seen, TARGET_CHANGED, whyNotOpenTo } from './verdict.rules.js';

export class EditApproval extends Command<ApprovalView | Refusal> {
  constructor(
    readonly caller: Caller,
    readonly seen: Seen,
    /** Laid over the current arguments. A `reason` among them is kept as the editor's note. */
    readonly changedArgs: Record<string, unknown>,
  ) {
    super();
  }
}

@CommandHandler(EditApproval)
export class EditApprovalHandler implements ICommandHandler<EditApproval> {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly catalog: ToolCatalog,
    private readonly inbox: Inbox,
  ) {}

  async execute({ caller, seen, changedArgs }: EditApproval): Promise<ApprovalView | Refusal> {
    const state = await this.tenants.read(caller.tenantId);
    const approval = state.approvals.open.get(seen.approvalId);
    if (!approval) return this.inbox.after(caller, { state, reply: NOT_OPEN }, seen.approvalId);
    // Checked early as well, to spare the platform a preview that cannot be used.
    const refusal = whyNotOpenTo(approval, seen.version);
    if (refusal) return refusal;

    const tool = this.catalog.find(approval.tool);
    if (tool?.tier !== 'write') return notFound('tool');
    const parsed = tool.parse({ ...approval.args, reason: approval.reason, ...changedArgs });
    if (parsed instanceof Refusal) return parsed;
    const { reason, idempotencyKey: _, ...args } = parsed;
    if (tool.fixedArgs.some((name) => args[name] !== approval.args[name])) return TARGET_CHANGED;
    const context = contextFor(caller.tenantId, state, approval.keyId);
    const proposal = await runPreview(tool, args, context);
    if (proposal instanceof Refusal) return proposal;

    const note = reason === approval.reason ? null : reason;
    const change = { ...seen, args, proposal: toStored(proposal), note };
    const decided = await this.tenants.decide(caller, (current, nowMs) =>
      edit(current, caller.actor, change, nowMs),
    );
    return this.inbox.after(caller, decided, seen.approvalId);
  }
}
