import type { Map } from 'immutable';
import type { AllowanceUse } from '../policy/allowance-use.rules.js';
import type { Schedule } from '../reversals/schedule.rules.js';
import type { Approval } from './approval.rules.js';
import type { Repeats } from './repeats.rules.js';

export interface ApprovalsState {
  readonly open: Map<string, Approval>;
  /** The last few to end, newest first, so that their callers need not wait for the inbox. */
  readonly justEnded: readonly Approval[];
  /** The approval that is executing in each lane. */
  readonly busyLanes: Map<string, string>;
  /** The `unknown` approval that blocks each target. */
  readonly blockedTargets: Map<string, string>;
  readonly repeats: Repeats;
  readonly allowanceUse: AllowanceUse;
  readonly reverts: Schedule;
}

export const knownApproval = (
  { open, justEnded }: ApprovalsState,
  approvalId: string,
): Approval | undefined => open.get(approvalId) ?? justEnded.find(({ id }) => id === approvalId);

/** The id of an `unknown` approval that shares one of the targets. */
export function blockerOf(
  { blockedTargets }: ApprovalsState,
  targets: readonly string[],
): string | undefined {
  const blocked = targets.find((target) => blockedTargets.has(target));
  return blocked && blockedTargets.get(blocked);
}
