import {
  DAY_MS,
  emptyWindow,
  forget,
  recall,
  type Recorded,
  remember,
  toMicros,
  type Window,
} from '#libs/kernel';
import type { ApprovalEvent, StoredProposal } from '../approvals/approval.events.js';
import { type Approval, whatWasSent } from '../approvals/approval.rules.js';
import { isPlan, itemsDropped, itemsLeft, targetsOf } from '../plans/plan.rules.js';
import type { Step } from '../tools/tool.js';

type Objection = 'rejected' | 'edited' | 'undone';

interface Drift {
  readonly baselineMicros: string;
  /** The value that the last unasked write left. Any other live value is an outside change. */
  readonly leftAtMicros: string;
}

/** What earlier writes mean for the next one that wants to run unasked. */
export interface AllowanceUse {
  readonly exposureByApproval: Window<{ readonly currency: string; readonly micros: bigint }>;
  readonly driftByTarget: Window<Drift>;
  /** Apart from the drift, since neither an outside change nor a person's approval clears it. */
  readonly unaskedRestartByTarget: Window<true>;
  readonly objectionByTarget: Window<Objection>;
  /** These two hold only what ran under the option for cuts. */
  readonly cutByApproval: Window<true>;
  readonly cutBySpender: Window<true>;
}

export const NO_ALLOWANCE_USE: AllowanceUse = {
  exposureByApproval: emptyWindow(DAY_MS),
  driftByTarget: emptyWindow(30 * DAY_MS),
  unaskedRestartByTarget: emptyWindow(7 * DAY_MS),
  objectionByTarget: emptyWindow(7 * DAY_MS),
  cutByApproval: emptyWindow(DAY_MS),
  cutBySpender: emptyWindow(7 * DAY_MS),
};

export const spenderOf = ({ spender, lane }: StoredProposal): string => spender ?? lane;

export function baselineOf(use: AllowanceUse, step: Step, nowMs: number): string {
  const drift = recall(use.driftByTarget, step.target, nowMs);
  return drift?.leftAtMicros === step.beforeMicros ? drift.baselineMicros : step.beforeMicros;
}

function afterObjection(
  use: AllowanceUse,
  targets: readonly string[],
  objection: Objection,
  atMs: number,
): AllowanceUse {
  let { objectionByTarget } = use;
  for (const target of targets) {
    objectionByTarget = remember(objectionByTarget, target, objection, atMs);
  }
  return { ...use, objectionByTarget };
}

// Drift moves only when a write lands. If a grant moved it, an agent could reset a baseline by
// proposing a write and then cancelling it.
function afterSuccess(
  use: AllowanceUse,
  approval: Approval,
  unappliedTargets: readonly string[],
  atMs: number,
): AllowanceUse {
  const landed = new Set(whatWasSent(approval).targets);
  for (const target of unappliedTargets) landed.delete(target);
  const ranUnasked = approval.decision?.memberId === null;
  let { driftByTarget, unaskedRestartByTarget } = use;
  for (const step of approval.proposal.steps.filter(({ target }) => landed.has(target))) {
    const drift = { baselineMicros: baselineOf(use, step, atMs), leftAtMicros: step.afterMicros };
    driftByTarget = ranUnasked
      ? remember(driftByTarget, step.target, drift, atMs)
      : forget(driftByTarget, step.target);
    if (ranUnasked && step.restartsWeek) {
      unaskedRestartByTarget = remember(unaskedRestartByTarget, step.target, true, atMs);
    }
  }
  return { ...use, driftByTarget, unaskedRestartByTarget };
}

/** `approval` is as it stood before the event. */
export function evolveAllowanceUse(
  use: AllowanceUse,
  approval: Approval,
  { type, data, atMs }: Recorded<ApprovalEvent>,
): AllowanceUse {
  const { exposureByApproval } = use;
  const { exposure } = approval.proposal.preview;
  if (type === 'ApprovalGranted' && data.asCut) {
    return {
      ...use,
      cutByApproval: remember(use.cutByApproval, approval.id, true, atMs),
      cutBySpender: remember(use.cutBySpender, spenderOf(approval.proposal), true, atMs),
    };
  }
  if (type === 'ApprovalGranted' && data.memberId === null && exposure) {
    const used = { currency: exposure.currency, micros: toMicros(exposure.amount) };
    return {
      ...use,
      exposureByApproval: remember(exposureByApproval, approval.id, used, atMs),
    };
  }
  if (type === 'ApprovalEdited') {
    return isPlan(approval)
      ? afterObjection(use, targetsOf(itemsDropped(approval, data)), 'rejected', atMs)
      : afterObjection(use, approval.proposal.targets, 'edited', atMs);
  }
  if (type === 'ApprovalRequested' && data.origin?.kind === 'undo') {
    return afterObjection(use, approval.proposal.targets, 'undone', atMs);
  }
  if (type !== 'ApprovalEnded') return use;
  if (isPlan(approval) && data.result.details?.stoppedBy === 'rejected') {
    return afterObjection(use, targetsOf(itemsLeft(approval)), 'rejected', atMs);
  }
  if (data.status === 'succeeded')
    return afterSuccess(use, approval, data.unappliedTargets ?? [], atMs);
  const returned = {
    ...use,
    exposureByApproval: forget(exposureByApproval, approval.id),
    cutByApproval: forget(use.cutByApproval, approval.id),
  };
  return data.status === 'rejected'
    ? afterObjection(returned, approval.proposal.targets, 'rejected', atMs)
    : returned;
}
