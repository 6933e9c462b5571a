import { type Approval, wasSent } from '../approvals/approval.rules.js';
import { type GateSaga, SagaCommand } from '../saga-command.js';
import { isClaimable } from './claim.rules.js';

export class ExecuteApproval extends SagaCommand {}
export class ReconcileApproval extends SagaCommand {}

const MAY_FREE_A_WRITE = new Set([
  'ApprovalGranted',
  'ApprovalEnded',
  'ExecutionDeferred',
  'ExecutionUnconfirmed',
  'FreezeLifted',
]);

/** Sends approved writes: in each lane, the one that has been due longest. */
export const executionSaga: GateSaga = {
  name: 'execute',
  Command: ExecuteApproval,
  wakesOn: ({ type }) => MAY_FREE_A_WRITE.has(type),
  tasks(state) {
    const nextByLane = new Map<string, Approval>();
    for (const approval of state.approvals.open.values()) {
      if (!isClaimable(state, approval)) continue;
      const rival = nextByLane.get(approval.proposal.lane);
      if (!rival || (approval.dueAtMs ?? 0) < (rival.dueAtMs ?? 0)) {
        nextByLane.set(approval.proposal.lane, approval);
      }
    }
    return [...nextByLane.values()].map(({ id, dueAtMs }) => ({
      subjectId: id,
      dueAtMs: dueAtMs ?? 0,
    }));
  },
};

/** Reads back writes that were sent and never answered. It cannot send. */
export const reconciliationSaga: GateSaga = {
  name: 'reconcile',
  Command: ReconcileApproval,
  *tasks({ approvals }) {
    for (const approval of approvals.open.values()) {
      const { id: subjectId, dueAtMs } = approval;
      if (wasSent(approval) && dueAtMs !== null) yield { subjectId, dueAtMs };
    }
  },
};
