import { clientOfAccount } from '#libs/identity';
import { endPartOfReservation, endReservation, type Posting } from '#libs/ledger';
import type { ApprovalResult, Ending } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import type { GateState } from '../gate.state.js';
import { feesMicrosOf, itemIdOf, itemsLeft, type PlanItem, progressOf } from './plan.rules.js';

const STOPPED = 'The plan stopped, and no later item was run.';

/** The approval of the plan's item that has started and not ended. */
export function runningItem({ approvals }: GateState, plan: Approval): Approval | undefined {
  const running = plan.progress?.running;
  return running === undefined ? undefined : approvals.open.get(itemIdOf(plan.id, running));
}

/** A running plan is stopped or settled through its item, whose ending then ends the plan. */
export const inHand = (state: GateState, approval: Approval): Approval =>
  runningItem(state, approval) ?? approval;

/** A plan holds its items' fees as one reservation, which ends a part at a time. */
export const feesOf = (
  { ledger }: GateState,
  { callId }: Approval,
  items: readonly PlanItem[],
  feeGoes: 'capture' | 'release',
): Posting | undefined => endPartOfReservation(ledger, callId ?? '', feeGoes, feesMicrosOf(items));

export function itemFee(
  state: GateState,
  planId: string,
  feeGoes: 'capture' | 'release',
): Posting | undefined {
  const plan = state.approvals.open.get(planId);
  const [item] = plan ? itemsLeft(plan) : [];
  const posting = plan && item && feesOf(state, plan, [item], feeGoes);
  if (!item || posting?.kind !== 'capture') return posting;
  const clientId = clientOfAccount(state, item.proposal.lane)?.id ?? '';
  return { ...posting, chargedTo: { tool: item.tool, clientId } };
}

/** Every ending but `succeeded` says that nothing changed, so a plan that got anywhere is partly applied. */
export function planEnding(
  { ledger }: GateState,
  plan: Approval,
  status: Ending,
  { code, message }: ApprovalResult,
): { status: Ending; result: ApprovalResult; posting?: Posting } {
  const { outcomes } = progressOf(plan);
  // After a restore, a person may say that the rest ran in the part of the log that was lost.
  const ranUnseen = status === 'succeeded' && code === 'settled' && plan.isForgotten;
  const done = [
    ...outcomes.filter((outcome) => outcome.status === 'succeeded').map(({ item }) => item),
    ...(ranUnseen ? itemsLeft(plan).map(({ number }) => number) : []),
  ];
  const posting = endReservation(ledger, plan.callId ?? '', ranUnseen ? 'capture' : 'release');
  if (status === 'succeeded' || done.length === 0) {
    return { status, result: { code, message, details: { done } }, posting };
  }
  const details = { done, stoppedBy: code };
  const result = { code: 'partly_applied', message: `${STOPPED} ${message}`, details };
  return { status: 'succeeded', result, posting };
}
