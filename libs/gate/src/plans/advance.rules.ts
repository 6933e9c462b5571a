import { awaitsReview } from '#libs/identity';
import { digestOf, type Recorded } from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import { type Approval, grantUnder } from '../approvals/approval.rules.js';
import { ended, lapse } from '../approvals/ending.rules.js';
import { everLanesOf } from '../approvals/reach.rules.js';
import type { GateState } from '../gate.state.js';
import { isPlan, itemIdOf, itemsLeft, planIdOf, type PlanItem, progressOf } from './plan.rules.js';

const NOTHING: readonly ApprovalEvent[] = [];
const ALL_DONE = { code: 'plan_done', message: 'Every item of the plan was applied.' };
const AFTER_UNKNOWN = {
  code: 'outcome_was_unknown',
  message: "An item's outcome was unknown for a time.",
};

const OF_A_WIDER_PLAN = 'It is part of a plan.';

function start(plan: Approval, { number: item, ...write }: PlanItem): ApprovalEvent[] {
  if (plan.keyId === null) throw new Error(`No key asked for the plan ${plan.id}`);
  const { id: planId, keyId, keyName, expiresAtMs } = plan;
  // An item is shown to whichever client has its account later, and the plan's reason may speak of the others.
  const usual = everLanesOf(plan).length > 1 ? OF_A_WIDER_PLAN : plan.reason;
  const { tool, args, reason = usual, proposal } = write;
  const approvalId = itemIdOf(planId, item);
  // It is no call, so no call repeats it.
  const requester = { keyId, keyName, callId: null, fingerprint: digestOf(approvalId) };
  const origin = { kind: 'plan', approvalId: planId, item } as const;
  const request = { tool, args, reason, proposal, expiresAtMs, asksBecause: null, origin };
  return [
    { type: 'PlanItemStarted', data: { approvalId: planId, item } },
    { type: 'ApprovalRequested', data: { approvalId, ...requester, ...request } },
    grantUnder(plan, approvalId),
  ];
}

/** With no item running: starts the next, or ends the plan. */
function goOn(state: GateState, plan: Approval, nowMs: number): readonly ApprovalEvent[] {
  const [next] = itemsLeft(plan);
  const last = progressOf(plan).outcomes.at(-1);
  // The rest may have run after the backup, which only a person can tell.
  const isInDoubt = plan.isForgotten ?? (plan.status === 'executing' && awaitsReview(state.access));
  if (next && isInDoubt) return NOTHING;
  if (last && last.status !== 'succeeded') return [ended(state, plan, last.status, last)];
  if (last?.code === 'partly_applied') return [ended(state, plan, 'failed', last)];
  if (!next) return [ended(state, plan, 'succeeded', ALL_DONE)];
  if (plan.status === 'unknown') return [ended(state, plan, 'failed', AFTER_UNKNOWN)];
  const lapsed = lapse(state, plan, nowMs);
  return lapsed ? [lapsed] : start(plan, next);
}

/** A plan moves only in the append of its grant or of its item's outcome, so no crash can strand it. */
export function advancePlan(state: GateState, event: Recorded): readonly ApprovalEvent[] {
  const { type, data, atMs } = event as Recorded<ApprovalEvent>;
  const { open } = state.approvals;
  if (type === 'ApprovalGranted' || type === 'PlanItemEnded') {
    const plan = open.get(data.approvalId);
    return plan && isPlan(plan) && plan.status !== 'pending' ? goOn(state, plan, atMs) : NOTHING;
  }
  if (type !== 'ApprovalEnded' && type !== 'ExecutionUnconfirmed') return NOTHING;
  const plan = open.get(planIdOf(data.approvalId) ?? '');
  const item = plan?.progress?.running;
  if (!plan || item === undefined) return NOTHING;
  const approvalId = plan.id;
  if (type === 'ApprovalEnded') {
    const { code, message } = data.result;
    const outcome = { item, status: data.status, code, message };
    return [{ type: 'PlanItemEnded', data: { approvalId, ...outcome } }];
  }
  // A restore marks the plan itself.
  if (!data.isUnknown || data.isForgotten || plan.status === 'unknown') return NOTHING;
  return [{ type, data: { approvalId, isUnknown: true, message: data.message, checkAtMs: null } }];
}
