import { expect } from '@jest/globals';
import { Refusal } from '#libs/kernel';
import type { Approval } from '../../libs/gate/src/approvals/approval.rules.js';
import { toStored } from '../../libs/gate/src/approvals/request.rules.js';
import { changedSince } from '../../libs/gate/src/reversals/reverse.rules.js';
import { keepChange, setBack, startRevert } from '../../libs/gate/src/reversals/revert.rules.js';
import { revertSaga } from '../../libs/gate/src/reversals/revert.saga.js';
import * as undoing from '../../libs/gate/src/reversals/undo.rules.js';
import type { Pair } from './pair.js';
import type { Request } from './reference.js';

const SYSTEM = { type: 'system' } as const;
const OUTAGE = new Refusal(503, 'platform_unavailable', 'Down.');

/** What a dial's tool would give as the reverse of a change, previewed live. */
function draftOf(pair: Pair, change: Approval) {
  const [shown] = change.proposal.preview.changes;
  const args = { amount: Number(shown!.before) };
  const live = pair.preview(Number(shown!.subject.id), args.amount);
  if (live instanceof Refusal) return live;
  const changes = [{ ...shown!, before: shown!.after, after: shown!.before }];
  const conflict = changedSince(change, { tool: 'write', args, changes }, live);
  return { tool: 'write', args, proposal: toStored(live), changedSince: conflict };
}

/** One worker's try at a revert, whether or not it is due. */
function tryRevert(pair: Pair, made: Request, isReadable: boolean) {
  const { model, subject } = pair;
  const [approvalId, change] = [pair.newId(), subject.approvals.get(made.id)!];
  const owed = subject.state.approvals.reverts.owed.get(made.id) ?? { approvalId: made.id };
  const draft = isReadable ? draftOf(pair, change) : OUTAGE;
  const eventsBefore = subject.bodies.length;
  subject.run(
    (state, nowMs) =>
      draft instanceof Refusal
        ? setBack(state, owed, draft, nowMs)
        : startRevert(state, { approvalId, change, draft }, nowMs),
    SYSTEM,
  );
  const isDue = model.reverts.isDue(made);
  expect(subject.bodies.length > eventsBefore).toBe(isDue);
  if (!isDue) return;
  if (isReadable && !model.reverts.awaitsOutcome(made)) {
    const why = subject.approvals.get(approvalId)?.asksBecauseCode?.code;
    return expect(why).toBe(model.reverts.start(approvalId, made));
  }
  // The manual gives no pace for the tries.
  const { dueAtMs } = subject.state.approvals.reverts.owed.get(made.id)!;
  expect(dueAtMs > model.nowMs && dueAtMs <= model.nowMs + 1_800_000).toBe(true);
  model.reverts.byChange.get(made)!.dueAtMs = dueAtMs;
  model.reached.add(`revert: outwaits an ${isReadable ? 'unknown outcome' : 'outage'}`);
}

export const revertSteps = {
  /** Goes to about the time of some revert, where the saga does its round. */
  revert(pair: Pair, n: number, lateMs: number, isReadable: boolean) {
    const { model, subject } = pair;
    const { owed } = model.reverts;
    const awaited = owed[n % owed.length];
    if (!awaited) return;
    pair.wait(Math.max(0, model.reverts.byChange.get(awaited)!.dueAtMs + lateMs - model.nowMs));
    if (model.nowMs === awaited.untilMs! - 1) model.reached.add('revert: is not due 1 ms early');
    if (model.nowMs === awaited.untilMs) model.reached.add('revert: is due on the dot');
    const { next } = model.reverts;
    const tasks = [...revertSaga.tasks(subject.state, model.nowMs)];
    const due = tasks.filter(({ dueAtMs }) => dueAtMs <= model.nowMs);
    expect(due.map(({ subjectId }) => subjectId).sort()).toEqual(next.map(({ id }) => id).sort());
    for (const change of next) tryRevert(pair, change, isReadable);
    // A second node, which lags or whose clock runs ahead.
    for (const change of owed) if (!model.reverts.isDue(change)) tryRevert(pair, change, true);
  },

  undo(pair: Pair, n: number, member: string) {
    const { model, subject } = pair;
    const isOwed = (request: Request) => model.reverts.owed.includes(request);
    const made =
      (n % 3 !== 0 && pair.pick(n, 'succeeded', isOwed)) ||
      pair.pick(n, 'succeeded', ({ items }) => !items);
    const change = made && subject.approvals.get(made.id);
    if (!change) return;
    const [approvalId, actor] = [pair.newId(), { type: 'member', id: member } as const];
    if (model.open.filter(({ takesBack }) => takesBack?.change === made).length > 1) {
      model.reached.add('undo: is asked for beside an undo and a revert');
    }
    const twin = model.policy.demoted.has(member)
      ? undefined
      : undoing.openReversalOf(subject.state, made.id);
    const draft = undoing.whyNotUndoable(change) ?? draftOf(pair, change);
    const reply =
      draft instanceof Refusal
        ? (twin ?? draft)
        : subject.run(
            (state, nowMs) =>
              undoing.requestUndo(state, actor, { approvalId, change, draft }, nowMs),
            actor,
          );
    const expected = model.reverts.undo(approvalId, made, member);
    expect(reply instanceof Refusal ? undefined : reply).toBe(expected);
  },

  keep(pair: Pair, n: number, member: string) {
    const { model, subject } = pair;
    const made = pair.pick(n, 'succeeded', ({ untilMs }) => untilMs);
    const change = made && subject.approvals.get(made.id);
    if (!change) return;
    const actor = { type: 'member', id: member } as const;
    const reply = subject.run((state) => keepChange(state, actor, change), actor);
    expect(!(reply instanceof Refusal)).toBe(model.reverts.keep(made, member));
  },
};
