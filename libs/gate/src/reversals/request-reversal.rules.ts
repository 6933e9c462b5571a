import { codeOf, SECOND_MS, type Sentence } from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import type { GateState } from '../gate.state.js';
import type { ReverseDraft } from './reverse.rules.js';

export interface ReversalRequest {
  /** The reversal's own. */
  readonly approvalId: string;
  readonly change: Approval;
  readonly draft: ReverseDraft;
}

/** It has no key and no call, so it is free, and no agent can cancel it. */
export function reversalRequested(
  { policy }: GateState,
  { approvalId, change, draft: { tool, args, proposal } }: ReversalRequest,
  { kind, memberId, why }: { kind: 'undo' | 'revert'; memberId?: string; why?: Sentence },
  nowMs: number,
): ApprovalEvent {
  const verb = kind === 'undo' ? 'Undoes' : 'Reverts';
  return {
    type: 'ApprovalRequested',
    data: {
      approvalId,
      keyId: null,
      keyName: null,
      callId: null,
      memberId,
      tool,
      args,
      reason: `${verb} this change: ${change.proposal.preview.summary}`,
      proposal,
      expiresAtMs: nowMs + policy.approvalTtlSeconds * SECOND_MS,
      asksBecause: why?.text ?? null,
      asksBecauseCode: why && codeOf(why),
      origin: { kind, approvalId: change.id },
    },
  };
}
