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
import type { Schedule, Turn } from './schedule.rules.js';

class StartRevert extends SagaCommand {}

// A memo of a lane, and of all lanes: the saga is asked after every append, and few change them.
const soonest = new WeakMap<object, Turn | undefined>();

function soonestAfter(turns: readonly Turn[], afterMs = -Infinity): Turn | undefined {
  let first: Turn | undefined;
  for (const turn of turns) {
    const isAhead = !turn.revertId && turn.dueAtMs > afterMs;
    if (isAhead && (!first || turn.dueAtMs < first.dueAtMs)) first = turn;
  }
  return first;
}

function remembered(source: object, turnsOf: () => readonly Turn[]): Turn | undefined {
  if (!soonest.has(source)) soonest.set(source, soonestAfter(turnsOf()));
  return soonest.get(source);
}

const soonestInLane = (turns: readonly Turn[]): Turn | undefined => remembered(turns, () => turns);

const soonestIn = ({ byLane }: Schedule): Turn | undefined =>
  remembered(byLane, () => [...byLane.values()].flatMap((turns) => soonestInLane(turns) ?? []));

function isOnItsWay(state: GateState, revertId: string): boolean {
  const revert = state.approvals.open.get(revertId);
  if (revert?.status === 'approved') return !whyHeld(state, revert);
  return revert?.status === 'executing';
}

/**
 * One at a time in each lane, since a revert moves values that the next one's preview rests on.
 * The last change made goes back first, so that changes laid over each other unwind.
 */
function nextInLane(state: GateState, turns: readonly Turn[], nowMs: number): Turn | undefined {
  const first = soonestInLane(turns);
  if (!first || first.dueAtMs > nowMs) return first;
  return turns.some(({ revertId }) => revertId && isOnItsWay(state, revertId))
    ? soonestAfter(turns, nowMs)
    : turns.findLast(({ revertId, dueAtMs }) => !revertId && dueAtMs <= nowMs);
}

export const revertSaga: GateSaga = {
  name: 'revert',
  Command: StartRevert,
  wakesOn: ({ type }) => type === 'RevertEnded' || type === 'RevertPostponed',
  tasks(state, nowMs) {
    const { reverts } = state.approvals;
    const first = soonestIn(reverts);
    if (!first) return [];
    const next =
      first.dueAtMs > nowMs
        ? [first]
        : [...reverts.byLane.values()].flatMap((turns) => nextInLane(state, turns, nowMs) ?? []);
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
    const owed = dueRevert(before, subjectId, this.clock.nowMs());
    if (!owed) return;
    const change = orThrow(await this.inbox.load(caller, before, subjectId));
    const draft = await this.drafts.draft(tenantId, before, change);
    const approvalId = randomUUID();
    await this.tenants.command(caller, (state, nowMs) =>
      draft instanceof Refusal
        ? setBack(state, owed, draft, nowMs)
        : startRevert(state, { approvalId, change, draft }, nowMs),
    );
  }
}
