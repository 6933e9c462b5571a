import { Injectable } from '@nestjs/common';
import { notFound, Refusal } from '#libs/kernel';
import type { Approval } from '../approvals/approval.rules.js';
import { toStored } from '../approvals/request.rules.js';
import type { GateState } from '../gate.state.js';
import { isPlan } from '../plans/plan.rules.js';
import { contextFor, runPreview } from '../tools/run-tool.js';
import { ToolCatalog } from '../tools/tool-catalog.js';
import type { Reversal } from '../tools/tool.js';
import {
  changedSince,
  doneBy,
  noReverse,
  type ReverseDraft,
  withCautions,
} from './reverse.rules.js';

/** Works out, from live state, the write that would take a change back. It stores nothing. */
@Injectable()
export class ReverseDrafts {
  constructor(private readonly catalog: ToolCatalog) {}

  async draft(
    tenantId: string,
    state: GateState,
    change: Approval,
  ): Promise<ReverseDraft | Refusal> {
    const reversal = this.reversalOf(change);
    if (reversal instanceof Refusal) return reversal;
    const tool = this.catalog.find(reversal.tool);
    if (tool?.tier !== 'write') return notFound('tool');
    const parsed = tool.parse({ ...reversal.args, reason: change.reason });
    if (parsed instanceof Refusal) return parsed;
    const { reason: _, ...args } = parsed;
    // The change's key plays no part: it may be gone, and a person answers for the reversal.
    const live = await runPreview(tool, args, contextFor(tenantId, state, null));
    if (live instanceof Refusal) return live;
    const conflict = changedSince(change, reversal, live);
    const preview = withCautions(live.preview, reversal.warnings, conflict);
    const proposal = toStored({ ...live, preview });
    return { tool: tool.name, args, proposal, changedSince: conflict };
  }

  private reversalOf(change: Approval): Reversal | Refusal {
    if (isPlan(change)) return noReverse("A plan's items are undone one by one.");
    if (change.proposal.definition) {
      return noReverse("The server cannot see what a tenant's own tool did.");
    }
    const tool = this.catalog.find(change.tool);
    const reverse = tool?.tier === 'write' ? tool.reverse : undefined;
    return reverse?.(doneBy(change)) ?? noReverse(`${change.tool} has no reverse.`);
  }
}
