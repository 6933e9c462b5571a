export type { ApprovalView } from './approvals/approval.view.js';
export { cancelUnsent, cancelWaitingIn, unsentApproval } from './approvals/ending.rules.js';
export { knownApproval } from './approvals/approvals.state.js';
export { Inbox } from './approvals/inbox.js';
export type { ApprovalRequest, StoredProposal } from './approvals/approval.events.js';
export { askedAt, NO_KEY, toStored, whyBlocked } from './approvals/request.rules.js';
export { contextFor, runPreview } from './tools/run-tool.js';
export { shorten } from './approvals/shorten.rules.js';
export { ExecutedWrites } from './approvals/executed-writes.js';
export { WriteAsMember } from './approvals/write-as-member.handler.js';
export { CallTool, type ToolResult, UNKNOWN_TOOL } from './calls/call-tool.handler.js';
export { GateModule, gateProjections, gateSagas, gateSlices } from './gate.module.js';
export { countOpenApprovals } from './approvals/open-approvals.js';
export { type CallObserver, GateOptions } from './gate.options.js';
export type { Preview } from './tools/preview.js';
export type * from './tools/tool.js';
export { ToolCatalog } from './tools/tool-catalog.js';
export { SEND_WITHIN_MS } from './execution/sending.rules.js';
export { SagaCommand } from './saga-command.js';
export { type ApprovalEvent, isApprovalEvent } from './approvals/approval.events.js';
export { type Approval, evolveApproval, lanesOf, wasSent } from './approvals/approval.rules.js';
export { approvalSchema, viewOf } from './approvals/approval.view.js';
export type { GateState } from './gate.state.js';
export { policyView, storedPolicySchema } from './policy/policy.schema.js';
export { type Policy, policySlice } from './policy/policy.slice.js';
export { type EarlierApproval, type KnownKey, StepIndex } from './activity/step-index.js';
export { previewView } from './approvals/preview.view.js';
export { outcomeForgotten } from './approvals/forgotten.rules.js';
export {
  type OwnTool,
  OwnTools,
  type OwnToolSource,
  Relayed,
  RelayedError,
} from './own-tools/own-tool.js';
export { type Standing, usedMicros } from './own-tools/own-tools.slice.js';
export {
  type ArgumentRule,
  type TermsEvent,
  TIERS,
  type ToolTerms,
} from './own-tools/terms.events.js';
export { termsSet } from './own-tools/terms.rules.js';
export { accountsNamedIn } from './calls/call-client.rules.js';
export type { CallEvent } from './calls/call.events.js';
export { DecideApproval } from './approvals/decide-approval.handler.js';
export { noReverse, withCautions } from './reversals/reverse.rules.js';
export { deadlineMsOf } from './reversals/aftermath.rules.js';
export { aftermathView } from './reversals/aftermath.view.js';
export { isReversalEvent, type ReversalEvent } from './reversals/reversal.events.js';
export { feesMicrosOf, isPlan, itemsOf, type PlanItem, planIdOf } from './plans/plan.rules.js';
export { actorReaches, everLanesOf } from './approvals/reach.rules.js';
export { itemsOfDraft } from './plans/plan.view.js';
