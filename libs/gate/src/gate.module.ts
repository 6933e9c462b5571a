import { Module } from '@nestjs/common';
import { IdentityModule } from '#libs/identity';
import { ActivityController } from './activity/activity.controller.js';
import { StepIndex } from './activity/step-index.js';
import { ApprovalTools } from './approvals/approval-tools.js';
import { ApprovalsController } from './approvals/approvals.controller.js';
import { approvalsSlice } from './approvals/approvals.slice.js';
import { DecideApprovalHandler } from './approvals/decide-approval.handler.js';
import { EditApprovalHandler } from './approvals/edit-approval.handler.js';
import { EditDrafts } from './approvals/edit-drafts.js';
import { EndLapsedApprovalHandler, expirySaga } from './approvals/expiry.saga.js';
import { Inbox } from './approvals/inbox.js';
import { inboxProjection } from './approvals/inbox.projection.js';
import { WriteAsMemberHandler } from './approvals/write-as-member.handler.js';
import { WriteCalls } from './approvals/write-calls.js';
import { abandonmentSaga, ReleaseAbandonedCallHandler } from './calls/abandonment.saga.js';
import { CallToolHandler } from './calls/call-tool.handler.js';
import { CallsController } from './calls/calls.controller.js';
import { callsProjection } from './calls/calls.projection.js';
import { callsSlice } from './calls/calls.slice.js';
import { UnpaidCallLimits } from './calls/unpaid-call-limits.js';
import { ExecuteApprovalHandler } from './execution/execute-approval.handler.js';
import { executionSaga, reconciliationSaga } from './execution/execution.sagas.js';
import { ReconcileApprovalHandler } from './execution/reconcile-approval.handler.js';
import { Whitelist } from './execution/whitelist.js';
import { OwnTools } from './own-tools/own-tool.js';
import { ownToolsSlice } from './own-tools/own-tools.slice.js';
import { PolicyController } from './policy/policy.controller.js';
import { policySlice } from './policy/policy.slice.js';
import { PolicyReplays } from './policy/replay/policy-replays.js';
import { ReversalsController } from './reversals/reversals.controller.js';
import { ReverseDrafts } from './reversals/reverse-drafts.js';
import { revertSaga, StartRevertHandler } from './reversals/revert.saga.js';
import { UndoChangeHandler } from './reversals/undo.handler.js';
import { ToolCatalog } from './tools/tool-catalog.js';
import { ToolsController } from './tools/tools.controller.js';

export const gateSlices = [policySlice, ownToolsSlice, callsSlice, approvalsSlice];
export const gateProjections = [inboxProjection, callsProjection];
export const gateSagas = [
  executionSaga,
  reconciliationSaga,
  expirySaga,
  revertSaga,
  abandonmentSaga,
];

@Module({
  imports: [IdentityModule],
  controllers: [
    ToolsController,
    ApprovalsController,
    ReversalsController,
    PolicyController,
    CallsController,
    ActivityController,
  ],
  providers: [
    ToolCatalog,
    OwnTools,
    ApprovalTools,
    Inbox,
    StepIndex,
    EditDrafts,
    PolicyReplays,
    WriteCalls,
    UnpaidCallLimits,
    Whitelist,
    CallToolHandler,
    DecideApprovalHandler,
    EditApprovalHandler,
    WriteAsMemberHandler,
    ReverseDrafts,
    UndoChangeHandler,
    StartRevertHandler,
    ExecuteApprovalHandler,
    ReconcileApprovalHandler,
    EndLapsedApprovalHandler,
    ReleaseAbandonedCallHandler,
  ],
  exports: [Inbox, OwnTools, StepIndex, ToolCatalog],
})
export class GateModule {}
