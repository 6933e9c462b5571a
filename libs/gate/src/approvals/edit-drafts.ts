import { Injectable } from '@nestjs/common';
import { limitOf, narrowed } from '#libs/identity';
import { notFound, Refusal } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { GateState } from '../gate.state.js';
import { dropItems } from '../plans/bundle.rules.js';
import { isPlan } from '../plans/plan.rules.js';
import { contextFor, runPreview } from '../tools/run-tool.js';
import { ToolCatalog } from '../tools/tool-catalog.js';
import { Inbox } from './inbox.js';
import { actorReaches } from './reach.rules.js';
import { toStored } from './request.rules.js';
import {
  type Edit,
  type Seen,
  staysOnTarget,
  TARGET_CHANGED,
  whyNotOpenTo,
} from './verdict.rules.js';

/** Works out what an edit would give, from live state. It stores nothing. */
@Injectable()
export class EditDrafts {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly catalog: ToolCatalog,
    private readonly inbox: Inbox,
  ) {}

  async draft(
    caller: Caller,
    seen: Seen,
    changedArgs: Record<string, unknown>,
  ): Promise<Edit | Refusal> {
    const state = await this.tenants.read(caller.tenantId);
    const approval = state.approvals.open.get(seen.approvalId);
    if (!approval || !actorReaches(state, caller.actor, approval)) {
      return this.inbox.whyNotOpen(caller, state, seen.approvalId);
    }
    // Checked early as well, to spare the platform a preview that cannot be used.
    const refusal = whyNotOpenTo(approval, seen.version);
    if (refusal) return refusal;
    if (isPlan(approval)) {
      const dropping = dropItems(approval, changedArgs);
      return dropping instanceof Refusal ? dropping : { ...seen, ...dropping };
    }

    const found = this.catalog.find(approval.tool, state);
    const tool = found?.tier === 'read' ? found.asking : found;
    if (!tool) return notFound('tool');
    const parsed = tool.parse({ ...approval.args, reason: approval.reason, ...changedArgs });
    if (parsed instanceof Refusal) return parsed;
    const { reason, idempotencyKey: _, ...args } = parsed;
    if (tool.fixedArgs.some((name) => args[name] !== approval.args[name])) return TARGET_CHANGED;
    const context = contextFor(caller.tenantId, state, approval.keyId);
    // The editor must not read, through the key of the agent, what is beyond their own clients.
    const clientIds = narrowed(context.scope.clientIds, limitOf(state, caller.actor));
    const proposal = await runPreview(tool, args, {
      ...context,
      scope: { ...context.scope, clientIds },
    });
    if (proposal instanceof Refusal) return proposal;
    if (!staysOnTarget(approval, proposal)) return TARGET_CHANGED;

    const note = reason === approval.reason ? null : reason;
    return { ...seen, args, proposal: toStored(proposal), note };
  }
}
