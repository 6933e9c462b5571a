import type { Sentence } from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import { askedAt, NO_KEY } from '../approvals/request.rules.js';
import type { GateState } from '../gate.state.js';
import type { ReverseDraft } from './reverse.rules.js';

export interface ReversalRequest {
  /** The reversal's own. */
  readonly approvalId: string;
  readonly change: Approval;
  readonly draft: ReverseDraft;
}

export function reversalRequested(
  state: GateState,
  { approvalId, change, draft: { tool, args, proposal } }: ReversalRequest,
  { kind, memberId, why }: { kind: 'undo' | 'revert'; memberId?: string; why?: Sentence },
  nowMs: number,
): ApprovalEvent {
  const verb = kind === 'undo' ? 'Undoes' : 'Reverts';
  return {
    type: 'ApprovalRequested',
    data: {
      approvalId,
      ...NO_KEY,
      memberId,
      tool,
      args,
      reason: `${verb} this change: ${change.proposal.preview.summary}`,
      proposal,
      ...askedAt(state, nowMs, why),
      origin: { kind, approvalId: change.id },
    },
  };
}
