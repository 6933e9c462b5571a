import { Map } from 'immutable';
import type { Recorded } from '#libs/kernel';
import type { ApprovalEvent } from '../approvals/approval.events.js';
import { type Approval, targetsLanded } from '../approvals/approval.rules.js';
import { isPlan } from '../plans/plan.rules.js';
import { landedWhole, takesBack } from './aftermath.rules.js';
import type { ReversalEvent, RevertTerms } from './reversal.events.js';

/** A revert that has not ended. It is no approval until its time, so it weighs on no queue. */
export interface Owed extends RevertTerms {
  /** Of the temporary change. */
  readonly approvalId: string;
  readonly postponements: number;
  readonly wasToldLate?: boolean;
  /** Its own approval, while that is open. */
  readonly revertId?: string;
  /** The approver's decision covers one try. */
  readonly wasTried?: boolean;
  /** Later writes to its targets that still stand. The live value does not show one that set it again. */
  readonly overlaidBy?: readonly string[];
  /** It was made over a temporary change that is now over, whose value its revert would bring back. */
  readonly outlivesEarlier?: true;
}

export type Turn = Pick<Owed, 'approvalId' | 'dueAtMs' | 'revertId'>;

type Index = Map<string, readonly string[]>;

export interface Schedule {
  readonly owed: Map<string, Owed>;
  /** The temporary changes that are in force on each target. */
  readonly byTarget: Index;
  readonly cutsBySpender: Index;
  /** Oldest change first. Plain arrays, since the saga goes through a lane's whenever one changes. */
  readonly byLane: Map<string, readonly Turn[]>;
  /** A revert of any earlier change may have run, or been cancelled, in the part that was lost. */
  readonly restoredAtRevision: number;
}

export const NOTHING_SCHEDULED: Schedule = {
  owed: Map(),
  byTarget: Map(),
  cutsBySpender: Map(),
  byLane: Map(),
  restoredAtRevision: -1,
};

function indexed(
  index: Index,
  keys: readonly string[],
  change: (ids: readonly string[]) => readonly string[],
): Index {
  return index.withMutations((next) => {
    for (const key of keys) {
      const ids = change(next.get(key, []));
      if (ids.length > 0) next.set(key, ids);
      else next.delete(key);
    }
  });
}

const reindexed = (
  schedule: Schedule,
  { targets, cutSpender }: RevertTerms,
  change: (ids: readonly string[]) => readonly string[],
): Schedule => ({
  ...schedule,
  byTarget: indexed(schedule.byTarget, targets, change),
  cutsBySpender: indexed(schedule.cutsBySpender, cutSpender ? [cutSpender] : [], change),
});

const placeIn = (turns: readonly Turn[], { approvalId }: Owed): number =>
  turns.findLastIndex((turn) => turn.approvalId === approvalId);

function withOwed(schedule: Schedule, owed: Owed): Schedule {
  const { approvalId, dueAtMs, revertId, lane } = owed;
  const turns = schedule.byLane.get(lane, []);
  const place = schedule.owed.has(approvalId) ? placeIn(turns, owed) : turns.length;
  return {
    ...schedule,
    owed: schedule.owed.set(approvalId, owed),
    byLane: schedule.byLane.set(lane, turns.toSpliced(place, 1, { approvalId, dueAtMs, revertId })),
  };
}

function without(schedule: Schedule, owed: Owed): Schedule {
  const { approvalId, lane } = owed;
  const turns = schedule.byLane.get(lane, []);
  const left = turns.toSpliced(placeIn(turns, owed), 1);
  return {
    ...reindexed(schedule, owed, (ids) => ids.filter((id) => id !== approvalId)),
    owed: schedule.owed.delete(approvalId),
    byLane: left.length > 0 ? schedule.byLane.set(lane, left) : schedule.byLane.delete(lane),
  };
}

/** The temporary changes that were made later, on any of its targets. */
export function madeOver({ owed, byTarget }: Schedule, { approvalId, targets }: Owed): Owed[] {
  const later = targets.flatMap((target) => {
    const ids = byTarget.get(target) ?? [];
    return ids.slice(ids.indexOf(approvalId) + 1);
  });
  return [...new Set(later)].map((id) => owed.get(id) as Owed);
}

const outlived = (schedule: Schedule, earlier: Owed): Schedule =>
  madeOver(schedule, earlier).reduce(
    (next, later) => withOwed(next, { ...later, outlivesEarlier: true }),
    schedule,
  );

/** Takes the events that `aftermathIdOf` gives an id for. */
export function evolveSchedule(
  schedule: Schedule,
  approvalId: string,
  recorded: Recorded,
): Schedule {
  const event = recorded as Recorded<ReversalEvent | ApprovalEvent>;
  if (event.type === 'RevertScheduled') {
    const next = withOwed(schedule, { ...event.data, postponements: 0 });
    return reindexed(next, event.data, (ids) => [...ids, approvalId]);
  }
  const owed = schedule.owed.get(approvalId);
  if (!owed) return schedule;
  switch (event.type) {
    case 'ApprovalRequested':
      return event.data.origin?.kind === 'revert'
        ? withOwed(schedule, { ...owed, revertId: event.data.approvalId, wasTried: true })
        : schedule;
    case 'RevertPostponed':
      return withOwed(schedule, {
        ...owed,
        revertId: undefined,
        dueAtMs: event.data.retryAtMs,
        postponements: owed.postponements + 1,
        wasToldLate: event.data.isLate || owed.wasToldLate,
      });
    case 'RevertEnded': {
      const stays = event.data.outcome === 'kept' || event.data.outcome === 'failed';
      return without(stays ? schedule : outlived(schedule, owed), owed);
    }
    default:
      return schedule;
  }
}

/** Takes a write that has just ended. */
export function overlay(schedule: Schedule, write: Approval): Schedule {
  if (schedule.owed.size === 0 || write.status !== 'succeeded' || isPlan(write)) return schedule;
  const reversed = takesBack(write);
  const lifted = landedWhole(write) ? reversed : undefined;
  let { owed } = schedule;
  for (const id of new Set(targetsLanded(write).flatMap((at) => schedule.byTarget.get(at, [])))) {
    if (id === reversed) continue;
    const { overlaidBy = [], ...rest } = owed.get(id) as Owed;
    const others = overlaidBy.filter((each) => each !== lifted);
    const isLifted = others.length < overlaidBy.length;
    owed = owed.set(id, { ...rest, overlaidBy: isLifted ? others : [...others, write.id] });
  }
  return { ...schedule, owed };
}

/** The last temporary change that is in force on one of the targets. */
export function owedOn({ owed, byTarget }: Schedule, targets: readonly string[]): Owed | undefined {
  const target = byTarget.size > 0 ? targets.find((each) => byTarget.has(each)) : undefined;
  return target === undefined ? undefined : owed.get(byTarget.get(target)?.at(-1) ?? '');
}
