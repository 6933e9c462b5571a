import { Map } from 'immutable';
import type { Recorded, Slice } from '#libs/kernel';
import type { CallEvent } from '../calls/call.events.js';
import type { GateState } from '../gate.state.js';
import { advancePlan } from '../plans/advance.rules.js';
import { isPlan } from '../plans/plan.rules.js';
import { evolveAllowanceUse, NO_ALLOWANCE_USE } from '../policy/allowance-use.rules.js';
import { aftermathIdOf, withAftermath } from '../reversals/aftermath.rules.js';
import { reversalsAfter } from '../reversals/consequences.rules.js';
import type { ReversalEvent } from '../reversals/reversal.events.js';
import { evolveSchedule, NOTHING_SCHEDULED, overlay } from '../reversals/schedule.rules.js';
import { type ApprovalEvent, isApprovalEvent } from './approval.events.js';
import { type Approval, evolveApproval, hasEnded } from './approval.rules.js';
import type { ApprovalsState } from './approvals.state.js';
import { endLapsedAfter } from './ending.rules.js';
import { evolveRepeats, NO_REPEATS, rememberIdempotencyKey } from './repeats.rules.js';

type Followed = ApprovalEvent | CallEvent | ReversalEvent;

const JUST_ENDED_KEPT = 64;

/** Marks the names as the approval's while it has the status, and frees them when it leaves it. */
function heldWhile(
  status: Approval['status'],
  holders: Map<string, string>,
  names: readonly string[],
  before: Approval,
  after: Approval,
): Map<string, string> {
  if (before.status === after.status) return holders;
  if (before.status === status) return holders.deleteAll(names);
  return after.status === status ? holders.merge(names.map((name) => [name, after.id])) : holders;
}

function evolve(state: ApprovalsState, event: Recorded<Followed>): ApprovalsState {
  if (event.type === 'CallRepeated') {
    const { data, atMs } = event;
    return {
      ...state,
      repeats: rememberIdempotencyKey(state.repeats, data, data.approvalId, atMs),
    };
  }
  if (!isApprovalEvent(event)) return state;
  const known = state.open.get(event.data.approvalId);
  const after = evolveApproval(known, event);
  const before = known ?? after;
  const { lane } = after.proposal;
  // A plan's unknown item blocks its own targets. After a restore, any of the rest may have run too.
  const targets = isPlan(after) && !after.isForgotten ? [] : after.proposal.targets;
  return {
    open: hasEnded(after) ? state.open.delete(after.id) : state.open.set(after.id, after),
    justEnded: hasEnded(after)
      ? [after, ...state.justEnded.slice(0, JUST_ENDED_KEPT - 1)]
      : state.justEnded,
    busyLanes: heldWhile('executing', state.busyLanes, [lane], before, after),
    blockedTargets: heldWhile('unknown', state.blockedTargets, targets, before, after),
    repeats: evolveRepeats(state.repeats, before, event),
    allowanceUse: evolveAllowanceUse(state.allowanceUse, before, event),
    reverts: overlay(state.reverts, after),
  };
}

function evolveAftermath(state: ApprovalsState, event: Recorded): ApprovalsState {
  if (event.type === 'TenantRestored') {
    return { ...state, reverts: { ...state.reverts, restoredAtRevision: event.revision } };
  }
  const id = aftermathIdOf(event);
  if (id === undefined) return state;
  return {
    ...state,
    justEnded: state.justEnded.map((one) => (one.id === id ? withAftermath(one, event) : one)),
    reverts: evolveSchedule(state.reverts, id, event),
  };
}

export const approvalsSlice: Slice<ApprovalsState, Followed> = {
  name: 'approvals',
  version: 12,
  initialState: {
    open: Map(),
    justEnded: [],
    busyLanes: Map(),
    blockedTargets: Map(),
    repeats: NO_REPEATS,
    allowanceUse: NO_ALLOWANCE_USE,
    reverts: NOTHING_SCHEDULED,
  },
  evolve: (state, event) => evolveAftermath(evolve(state, event), event),
  react(tenant, event) {
    const state = tenant as GateState;
    const own =
      event.type === 'ApprovalEnded'
        ? reversalsAfter(state, event.atMs)
        : endLapsedAfter(state, event);
    const ofPlan = advancePlan(state, event);
    return ofPlan.length > 0 ? [...own, ...ofPlan] : own;
  },
};
