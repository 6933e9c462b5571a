import { randomUUID } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Clock, orThrow, Refusal } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { whyHeld } from '../approvals/ending.rules.js';
import { Inbox } from '../approvals/inbox.js';
import type { GateState } from '../gate.state.js';
import { type GateSaga, SagaCommand } from '../saga-command.js';
import { ReverseDrafts } from './reverse-drafts.js';
import { dueRevert, setBack, startRevert } from './revert.rules.js';
import type { Owed, Schedule } from './schedule.rules.js';

class StartRevert extends SagaCommand {}

// A memo: the saga is asked after every append, and the schedule seldom changes.
const soonest = new WeakMap<Schedule['owed'], Owed | undefined>();

function soonestIn({ owed }: Schedule): Owed | undefined {
  if (!soonest.has(owed)) {
    const waiting = owed.valueSeq().filter(({ revertId }) => !revertId);
    soonest.set(
      owed,
      waiting.minBy(({ dueAtMs }) => dueAtMs),
    );
  }
  return soonest.get(owed);
}

function isOnItsWay(state: GateState, revertId: string): boolean {
  const revert = state.approvals.open.get(revertId);
  if (revert?.status === 'approved') return !whyHeld(state, revert);
  return revert?.status === 'executing';
}

/**
 * One at a time in each lane, since a revert moves values that the next one's preview rests on.
 * The last change made goes back first, so that changes laid over each other unwind.
 */
function nextInEachLane(state: GateState, nowMs: number): Owed[] {
  const busy = new Set<string>();
  const nextByLane = new Map<string, Owed>();
  let later: Owed | undefined;
  for (const owed of state.approvals.reverts.owed.values()) {
    const { lane, revertId, dueAtMs, revision } = owed;
    if (revertId) {
      if (isOnItsWay(state, revertId)) busy.add(lane);
    } else if (dueAtMs > nowMs) {
      if (!later || dueAtMs < later.dueAtMs) later = owed;
    } else if (revision > (nextByLane.get(lane)?.revision ?? -1)) {
      nextByLane.set(lane, owed);
    }
  }
  const due = [...nextByLane.values()].filter(({ lane }) => !busy.has(lane));
  return later ? [...due, later] : due;
}

export const revertSaga: GateSaga = {
  name: 'revert',
  Command: StartRevert,
  wakesOn: ({ type }) => type === 'RevertEnded' || type === 'RevertPostponed',
  tasks(state, nowMs) {
    const first = soonestIn(state.approvals.reverts);
    if (!first) return [];
    const next = first.dueAtMs > nowMs ? [first] : nextInEachLane(state, nowMs);
    return next.map(({ approvalId: subjectId, dueAtMs }) => ({ subjectId, dueAtMs }));
  },
};

/** Previews a revert whose time has come. From there it goes the way of any approval. */
@CommandHandler(StartRevert)
export class StartRevertHandler implements ICommandHandler<StartRevert> {
  constructor(
    private readonly tenants: Tenants<GateState>,
    private readonly inbox: Inbox,
    private readonly drafts: ReverseDrafts,
    private readonly clock: Clock,
  ) {}

  async execute({ caller, subjectId }: StartRevert): Promise<void> {
    const { tenantId } = caller;
    const before = await this.tenants.read(tenantId);
    if (!dueRevert(before, subjectId, this.clock.nowMs())) return;
    const change = orThrow(await this.inbox.load(caller, before, subjectId));
    const draft = await this.drafts.draft(tenantId, before, change);
    const approvalId = randomUUID();
    await this.tenants.command(caller, (state, nowMs) =>
      draft instanceof Refusal
        ? setBack(state, subjectId, draft, nowMs)
        : startRevert(state, { approvalId, change, draft }, nowMs),
    );
  }
}
