import assert from 'node:assert/strict';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Replay } from '../../libs/audit/src/verify/replay.js';
import { STATUSES } from '../../libs/gate/src/approvals/approval.rules.js';
import { itemViews } from '../../libs/gate/src/plans/plan.view.js';
import { aftermathView } from '../../libs/gate/src/reversals/aftermath.view.js';
import { Pair } from './pair.js';
import type { Request } from './reference.js';
import { anyHistory } from './steps.js';

const SEED = Number(process.env.MODEL_SEED ?? 20_270_102);

const RUNS = Number(process.env.MODEL_RUNS ?? 300);

// Otherwise the steps could drift into proving nothing.
const CASES = [
  ...[...STATUSES, 'waiting', 'dropped', 'skipped'].map((status) => `status: ${status}`),
  ...['allowance', 'cut', 'one', 'two'].map((by) => `sent by: ${by}`),
  'plan: a later cut runs first',
  'plan: a drop voids a vote',
  'plan: runs without a dropped item',
  'plan: runs on two approvals',
  'plan: is partly applied',
  ...['failed', 'stale', 'rejected', 'expired', 'cancelled'].map(
    (status) => `plan: stops at an item that is ${status}`,
  ),
  'plan: stops at an item that was unknown',
  'plan: stops at an item that lands as the plan lapses',
  'revert: is not due 1 ms early',
  'revert: is due on the dot',
  'revert: two are due on one dial',
  'revert: outwaits an outage',
  'revert: outwaits an unknown outcome',
  'revert: is owed again after a person approved it',
  'revert: asks after the same value',
  'revert: asks, revert_outlived',
  'revert: is asked again once the change under it is over',
  'revert: goes unasked once later writes are taken back',
  'revert: is overtaken between its grant and its sending',
  'revert: a rise beside its cut asks',
  'revert: lands on two approvals',
  "revert: lands for a plan's item",
  ...['keep', 'reject', 'edit'].map((how) => `revert: one approver cannot ${how} after two`),
  ...['unasked', 'when approved', 'edited'].map((how) => `revert: lands ${how}`),
  ...['changed_since', 'revert_frozen', 'revert_approver_gone', 'two_above', 'revert_stopped'].map(
    (why) => `revert: asks, ${why}`,
  ),
  ...['reverted', 'undone', 'kept', 'unneeded', 'failed'].map((how) => `revert: ends ${how}`),
  'undo: lands when approved',
  'undo: lands edited',
  'undo: is asked for beside an undo and a revert',
];

const asJson = (state: object) =>
  JSON.parse(
    JSON.stringify(state, (_key, value) => (typeof value === 'bigint' ? `${value}` : value)),
  );

/** Runs after every step, where Jest's `expect` would take most of the test's time. */
function expectAgreement({ subject, model }: Pair) {
  const { balancesMicros: books, reservationsMicros } = subject.state.ledger;
  assert.deepEqual(books, model.books);
  assert.equal(books.funding + books.available + books.reserved + books.revenue, 0n);
  assert.ok(books.available >= 0n);
  assert.equal(
    reservationsMicros.reduce((sum, micros) => sum + micros, 0n),
    books.reserved,
  );
  const { open, reverts } = subject.state.approvals;
  const standing = ({ id, status, version }) => `${id} ${status} ${version}`;
  assert.deepEqual([...open.values()].map(standing).sort(), model.open.map(standing).sort());
  for (const change of model.reverts.byChange.keys()) {
    const { revert } = aftermathView(subject.state, subject.approvals.get(change.id)!);
    assert.equal(revert?.status, model.reverts.statusOf(change));
  }
  assert.equal(reverts.owed.size, model.reverts.owed.length);
}

function expectSoundPlan({ subject, model }: Pair, plan: Request, history: string) {
  expect(history).toMatch(
    /^Requested (Edited |Voted )*(Granted (PlanItemStarted succeeded )*(PlanItemStarted (Unconfirmed )?([a-z]+ )?)?)?([a-z]+ )?$/,
  );
  if (model.open.includes(plan)) return;
  const shown = itemViews(subject.approvals.get(plan.id)!, false, model.nowMs);
  const dropped = model.requests.filter((item) => item.plan === plan && item.status === 'dropped');
  expect(shown.map(({ status }) => status)).toEqual(
    [...plan.items!, ...dropped].map(({ status }) => status),
  );
}

function expectSoundLog(pair: Pair) {
  const { subject, model } = pair;
  const postingsById = new Map<string, string>();
  const historyById = new Map<string, string>();
  const { events } = subject;
  for (const { type, data } of events) {
    const { reservationId, kind } = data.posting ?? {};
    if (reservationId)
      postingsById.set(reservationId, `${postingsById.get(reservationId) ?? ''}${kind} `);
    if (!data.approvalId || !/^(Approval|Execution|PlanItem)/.test(type)) continue;
    const word = data.status ?? type.replace(/^(Approval|Execution)/, '');
    historyById.set(data.approvalId, `${historyById.get(data.approvalId) ?? ''}${word} `);
  }
  for (const [id, postings] of postingsById) {
    const isOpen = subject.state.ledger.reservationsMicros.has(id);
    const ends = postings.match(/capture|release/g)?.length ?? 0;
    // A plan's fee ends in parts, and at most once for each item.
    const parts = events.find(({ data }) => data.callId === id).data.args.items?.length ?? 1;
    expect(postings).toMatch(/^reserve ((capture|release) )*$/);
    expect(isOpen ? ends < parts : ends > 0 && ends <= parts).toBe(true);
  }
  for (const request of model.requests) {
    const { id, status } = request;
    const history = historyById.get(id);
    expect(history === undefined).toBe(['waiting', 'dropped', 'skipped'].includes(status));
    if (!history) continue;
    if (!model.open.includes(request)) expect(history).toMatch(new RegExp(` ${status} $`));
    if (request.items) {
      expectSoundPlan(pair, request, history);
      continue;
    }
    // Nothing is sent before a grant, or sent again unless it was proven not applied.
    expect(history).toMatch(
      /^Requested (Edited |Voted )*(Granted (Claimed (Sending )?Deferred )*(Claimed (Sending (Unconfirmed )*)?)?)?([a-z]+ )?$/,
    );
  }
}

test(`the ledger and the approvals agree with a simple reference (seed ${SEED})`, () => {
  const reached = new Set<string>();
  const property = fc.property(anyHistory, (steps) => {
    const pair = new Pair();
    for (const step of steps) {
      pair.take(step);
      expectAgreement(pair);
      for (const { status } of pair.model.requests) reached.add(`status: ${status}`);
      // A worker that was put off may leave a lapsed approval, which the saga ends next.
      pair.wait(0);
    }
    expectSoundLog(pair);
    for (const { status, by } of pair.model.requests) {
      if (status === 'succeeded') reached.add(`sent by: ${by}`);
    }
    for (const name of pair.model.reached) reached.add(name);
    const verifier = new Replay();
    expect(pair.subject.events.map((event) => verifier.take(event)).find(Boolean)).toBeUndefined();
    expect(asJson(pair.subject.replay())).toEqual(asJson(pair.subject.state));
  });
  fc.assert(property, { seed: SEED, numRuns: RUNS });
  expect([...reached].sort()).toEqual(CASES.sort());
}, 120_000);
