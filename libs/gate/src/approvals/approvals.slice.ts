import { Map } from 'immutable';
import type { Recorded, Slice } from '#libs/kernel';
import type { CallEvent } from '../calls/call.events.js';
import type { GateState } from '../gate.state.js';
import { evolveAllowanceUse, NO_ALLOWANCE_USE } from '../policy/allowance-use.rules.js';
import { type ApprovalEvent, isApprovalEvent } from './approval.events.js';
import { type Approval, evolveApproval, hasEnded } from './approval.rules.js';
import type { ApprovalsState } from './approvals.state.js';
import { endLapsedAfter } from './ending.rules.js';
import { evolveRepeats, NO_REPEATS, rememberIdempotencyKey } from './repeats.rules.js';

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

function evolve(state: ApprovalsState, event: Recorded<ApprovalEvent | CallEvent>): ApprovalsState {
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
  const { lane, targets } = after.proposal;
  return {
    open: hasEnded(after) ? state.open.delete(after.id) : state.open.set(after.id, after),
    justEnded: hasEnded(after)
      ? [after, ...state.justEnded.slice(0, JUST_ENDED_KEPT - 1)]
      : state.justEnded,
    busyLanes: heldWhile('executing', state.busyLanes, [lane], before, after),
    blockedTargets: heldWhile('unknown', state.blockedTargets, targets, before, after),
    repeats: evolveRepeats(state.repeats, before, event),
    allowanceUse: evolveAllowanceUse(state.allowanceUse, before, event),
  };
}

export const approvalsSlice: Slice<ApprovalsState, ApprovalEvent | CallEvent> = {
  name: 'approvals',
  version: 4,
  initialState: {
    open: Map(),
    justEnded: [],
    busyLanes: Map(),
    blockedTargets: Map(),
    repeats: NO_REPEATS,
    allowanceUse: NO_ALLOWANCE_USE,
  },
  evolve,
  react: (tenant, event) => endLapsedAfter(tenant as GateState, event),
};
