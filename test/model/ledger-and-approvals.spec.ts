import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Replay } from '../../libs/audit/src/verify/replay.js';
import { STATUSES } from '../../libs/gate/src/approvals/approval.rules.js';
import { anyStep, Pair } from './steps.js';

const SEED = Number(process.env.MODEL_SEED ?? 20_270_102);

const asJson = (state: object) =>
  JSON.parse(
    JSON.stringify(state, (_key, value) => (typeof value === 'bigint' ? `${value}` : value)),
  );

function expectAgreement({ subject, model }: Pair) {
  const { balancesMicros: books, reservationsMicros } = subject.state.ledger;
  expect(books).toEqual(model.books);
  expect(books.funding + books.available + books.reserved + books.revenue).toBe(0n);
  expect(books.available >= 0n).toBe(true);
  expect(reservationsMicros.reduce((sum, micros) => sum + micros, 0n)).toBe(books.reserved);
  const open = subject.state.approvals.open.map(({ status, version }) => `${status} ${version}`);
  expect(open.toJSON()).toEqual(
    Object.fromEntries(model.open.map(({ id, status, version }) => [id, `${status} ${version}`])),
  );
}

function expectSoundLog({ subject, model }: Pair) {
  const postingsById = new Map<string, string>();
  const historyById = new Map<string, string>();
  for (const { type, data } of subject.events) {
    const { reservationId, kind } = data.posting ?? {};
    if (reservationId)
      postingsById.set(reservationId, `${postingsById.get(reservationId) ?? ''}${kind} `);
    if (!data.approvalId || type === 'CallRepeated') continue;
    const word = data.status ?? type.replace(/^(Approval|Execution)/, '');
    historyById.set(data.approvalId, `${historyById.get(data.approvalId) ?? ''}${word} `);
  }
  for (const [id, postings] of postingsById) {
    const isOpen = subject.state.ledger.reservationsMicros.has(id);
    expect(postings).toMatch(isOpen ? /^reserve $/ : /^reserve (capture|release) $/);
  }
  for (const { id, status } of model.requests) {
    const history = historyById.get(id)!;
    // Nothing is sent before a grant, or sent again unless it was proven not applied.
    expect(history).toMatch(
      /^Requested (Edited |Voted )*(Granted (Claimed (Sending )?Deferred )*(Claimed (Sending (Unconfirmed )*)?)?)?([a-z]+ )?$/,
    );
    if (!model.open.some((request) => request.id === id)) expect(history).toMatch(` ${status} `);
  }
}

test(`the ledger and the approvals agree with a simple reference (seed ${SEED})`, () => {
  const statusesSeen = new Set<string>();
  const sentBy = new Set<string>();
  const property = fc.property(fc.array(anyStep, { maxLength: 150, size: 'max' }), (steps) => {
    const pair = new Pair();
    for (const step of steps) {
      pair.take(step);
      expectAgreement(pair);
      for (const { status } of pair.model.requests) statusesSeen.add(status);
      // A worker that was put off may leave a lapsed approval, which the saga ends next.
      pair.wait(0);
    }
    expectSoundLog(pair);
    for (const { status, by } of pair.model.requests) if (status === 'succeeded') sentBy.add(by);
    const verifier = new Replay();
    expect(pair.subject.events.map((event) => verifier.take(event)).find(Boolean)).toBeUndefined();
    expect(asJson(pair.subject.replay())).toEqual(asJson(pair.subject.state));
  });
  fc.assert(property, { seed: SEED, numRuns: 200 });
  // Otherwise the steps could drift into proving nothing. `executing` never outlasts a step.
  expect(statusesSeen).toEqual(new Set(STATUSES.filter((status) => status !== 'executing')));
  expect(sentBy).toEqual(new Set(['allowance', 'cut', 'one', 'two']));
}, 120_000);
