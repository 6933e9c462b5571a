import { expect } from '@jest/globals';
import fc from 'fast-check';
import { accept, DAY_MS, Refusal } from '#libs/kernel';
import { creditGranted, reverseCredit } from '#libs/ledger';
import { endIfLapsed } from '../../libs/gate/src/approvals/ending.rules.js';
import * as requests from '../../libs/gate/src/approvals/request.rules.js';
import * as verdicts from '../../libs/gate/src/approvals/verdict.rules.js';
import * as calls from '../../libs/gate/src/calls/call.rules.js';
import { type Claim, claimExecution } from '../../libs/gate/src/execution/claim.rules.js';
import { recordCheck, recordOutcome } from '../../libs/gate/src/execution/outcome.rules.js';
import { commitToSending } from '../../libs/gate/src/execution/sending.rules.js';
import { setFreeze, setPolicy } from '../../libs/gate/src/policy/policy.rules.js';
import { proposeDial } from '../support/dials.js';
import { LIMITS } from './reference-policy.js';
import { Reference, type Request, TTL_MS } from './reference.js';
import { KEYS, MEMBERS, OWNER, Subject } from './subject.js';

const codeOf = (reply: unknown) => (reply instanceof Refusal ? reply.code : 'ok');

/** Does each step to the product and to the reference, and compares their answers. */
export class Pair {
  readonly model = new Reference();
  readonly subject = new Subject(() => this.model.nowMs);
  private lastId = 0;
  /** Approvals that the platform once put off, and that no worker has taken since. */
  private readonly putOff = new Set<string>();

  private newId = () => `id-${++this.lastId}`;

  private preview(dial: number, amount: number) {
    return proposeDial({ dial: `${dial}`, amount: `${amount}` }, `${this.model.values[dial]}`);
  }

  /** Mostly one with the status that the step is meant for, and sometimes any at all. */
  private pick(n: number, status: string): Request | undefined {
    const fitting = this.model.requests.filter((request) => request.status === status);
    const pool = n % 4 > 0 && fitting.length > 0 ? fitting : this.model.requests;
    return pool[n % pool.length];
  }

  credit(thousands: number) {
    const micros = BigInt(thousands) * 1_000n;
    this.subject.run(() => accept(creditGranted(micros, 'test')));
    this.model.credited += micros;
  }

  reverse(thousands: number) {
    const micros = BigInt(thousands) * 1_000n;
    const isCovered = micros <= this.model.books.available;
    const reply = this.subject.run(({ ledger }) => reverseCredit(ledger, micros, 'test'));
    expect(codeOf(reply)).toBe(isCovered ? 'ok' : 'insufficient_balance');
    if (isCovered) this.model.credited -= micros;
  }

  startRead(key: number) {
    const tool = { name: 'read', access: 'read', price: 'read' } as const;
    const request = { callId: this.newId(), keyId: `${key}`, tool, args: {} };
    const reply = this.subject.run((state, nowMs) => calls.acceptCall(state, request, nowMs));
    expect(codeOf(reply)).toBe(this.model.startRead(request.callId, key));
  }

  endRead(n: number, succeeds: boolean) {
    const read = this.model.reads[n % this.model.reads.length];
    if (!read) return;
    this.subject.run((state) =>
      succeeds
        ? calls.completeCall(state, read.id, 'digest', 1)
        : calls.failCall(state, read.id, 'x'),
    );
    if (read.status === 'running') read.status = succeeds ? 'completed' : 'failed';
  }

  propose(key: number, dial: number, amount: number) {
    const [callId, approvalId, keyId] = [this.newId(), this.newId(), `${key}`];
    const tool = { name: 'write', access: 'write', price: 'write' } as const;
    const write = {
      keyId,
      fingerprint: `${key}/${dial}/${amount}`,
      args: { amount },
      reason: 'why',
    };
    const request = { callId, keyId, tool, args: write.args, write };
    let reply = this.subject.run((state, nowMs) => requests.acceptWrite(state, request, nowMs));
    if (!(reply instanceof Refusal) && typeof reply !== 'string') {
      const live = this.preview(dial, amount);
      const proposal = live instanceof Refusal ? live : requests.toStored(live);
      reply = this.subject.run((state, nowMs) =>
        requests.requestApproval(state, request, approvalId, proposal, nowMs),
      );
      this.subject.run((state) => calls.failCall(state, callId, 'refused'));
    }
    const answer = reply instanceof Refusal ? reply.code : reply;
    expect(answer).toBe(this.model.propose(approvalId, key, dial, amount));
  }

  decide(
    n: number,
    verb: 'approve' | 'reject' | 'edit',
    isOutdated: boolean,
    amount: number,
    member: string,
  ) {
    const request = this.pick(n, 'pending');
    const live = request && this.preview(request.dial, amount);
    if (!request || !live || (verb === 'edit' && live instanceof Refusal)) return;
    const seen = { approvalId: request.id, version: request.version - (isOutdated ? 1 : 0) };
    const actor = { type: 'member', id: member } as const;
    const reply = this.subject.run((state, nowMs) => {
      if (verb === 'approve') return verdicts.approve(state, actor, seen, nowMs);
      if (verb === 'reject') return verdicts.reject(state, actor, { ...seen, reason: 'no' }, nowMs);
      const proposal = requests.toStored(live as Exclude<typeof live, Refusal>);
      return verdicts.edit(
        state,
        actor,
        { ...seen, args: { amount }, proposal, note: null },
        nowMs,
      );
    }, actor);
    const before = this.model.values[request.dial]!;
    const isHeldUp = this.model.isHeld(request) || this.putOff.has(request.id);
    const canTakeBack = verb === 'reject' && request.status === 'approved' && isHeldUp;
    const isEmptyEdit = verb === 'edit' && amount === request.amount && before === request.before;
    const { policy } = this.model;
    const isOpenTo = (request.status === 'pending' || canTakeBack) && !policy.demoted.has(member);
    const succeeds =
      isOpenTo &&
      !isOutdated &&
      !isEmptyEdit &&
      (verb !== 'approve' || policy.approve(request, member));
    expect(codeOf(reply) === 'ok').toBe(succeeds);
    if (!succeeds || verb === 'approve') return;
    policy.object(request);
    if (verb === 'reject') request.status = 'rejected';
    else Object.assign(request, { amount, before, version: request.version + 1, approvers: [] });
  }

  /** The rule of two approvers is left out with 'kept', as an older client would. */
  policy(hasAllowance: boolean, letsCuts: boolean, two: number | 'kept' | 'ended') {
    const { policy } = this.model;
    const { threshold, dailyCap, maxStepPercent, cutsPerDay } = LIMITS;
    const terms = {
      currency: 'USD',
      threshold: `${threshold}`,
      dailyCap: `${dailyCap}`,
      maxStepPercent,
    };
    const limits = two === 'ended' ? [] : [{ currency: 'USD', above: `${two}` }];
    const given = {
      approvalTtlSeconds: TTL_MS / 1_000,
      allowances: hasAllowance ? [terms] : [],
      unaskedCuts: letsCuts ? { maxPerDay: cutsPerDay } : undefined,
      twoApprovers: two === 'kept' ? undefined : limits,
    };
    const isAlone = policy.demoted.size === MEMBERS.length - 1;
    const isRefused = typeof two === 'number' && policy.twoAbove === undefined && isAlone;
    const reply = this.subject.run((state) => setPolicy(state, OWNER, given));
    expect(codeOf(reply)).toBe(isRefused ? 'too_few_approvers' : 'ok');
    if (isRefused) return;
    Object.assign(policy, { hasAllowance, letsCuts });
    if (two !== 'kept') policy.twoAbove = two === 'ended' ? undefined : two;
    this.model.endLapsed();
  }

  changeRole(memberId: string, role: string) {
    this.subject.run(() => accept({ type: 'MemberRoleChanged', data: { memberId, role } }));
    this.model.policy.demoted[role === 'viewer' ? 'add' : 'delete'](memberId);
    this.model.endLapsed();
  }

  cancel(n: number, key: number) {
    const request = this.pick(n, 'pending');
    if (!request) return;
    this.subject.run((state) => verdicts.cancel(state, `${key}`, request.id));
    const isWaiting = ['pending', 'approved'].includes(request.status);
    if (isWaiting && request.key === key) request.status = 'cancelled';
  }

  /** One worker's whole attempt. `meanwhile` happens between its claim and its `sending`. */
  execute(
    n: number,
    outcome: 'applied' | 'retry' | 'failed' | 'lost' | 'lost-applied',
    meanwhile?: Step,
  ) {
    const request = this.pick(n, 'approved');
    if (!request) return;
    this.wait(20_000);
    const claim = { approvalId: request.id, claimId: this.newId() };
    const isDue =
      this.model.nowMs >= (this.subject.state.approvals.open.get(request.id)?.dueAtMs ?? 0);
    const won = this.subject.run((state, nowMs) => claimExecution(state, claim, nowMs));
    expect(won !== undefined).toBe(
      request.status === 'approved' && !this.model.isHeld(request) && isDue,
    );
    if (!won) return;
    const rival = { ...claim, claimId: this.newId() };
    expect(this.subject.run((state, nowMs) => claimExecution(state, rival, nowMs))).toBeUndefined();
    request.status = 'executing';
    this.putOff.delete(request.id);
    if (meanwhile) this.take(meanwhile);

    const read = { live: this.preview(request.dial, request.amount), atMs: this.model.nowMs };
    const commit = () =>
      this.subject.run((state, nowMs) => commitToSending(state, claim, read, 1_000, nowMs));
    const isStale = this.model.values[request.dial] !== request.before;
    const stopsAs =
      this.model.lapseOf(request) ??
      (this.model.frozen ? 'approved' : isStale ? 'stale' : undefined);
    expect(commit() !== undefined).toBe(stopsAs === undefined);
    expect(commit()).toBeUndefined();
    if (stopsAs === undefined) return this.send(request, claim, outcome);
    request.status = stopsAs;
    if (stopsAs === 'approved') this.putOff.add(request.id);
  }

  private send(request: Request, claim: Claim, outcome: string) {
    this.model.lastSuccess.delete(request.dial);
    if (outcome.endsWith('applied')) this.model.values[request.dial] = request.amount;
    const check = {
      landing: outcome === 'lost-applied' ? { details: {} } : undefined,
      lostReply: 'lost',
    };
    const sent = { outcome, message: 'm', details: {} } as Parameters<typeof recordOutcome>[2];
    this.subject.run((state, nowMs) =>
      outcome.startsWith('lost')
        ? recordCheck(state, claim, check, nowMs)
        : recordOutcome(state, claim, sent, nowMs),
    );
    if (outcome.endsWith('applied')) return this.model.succeed(request);
    request.status = { retry: 'approved', failed: 'failed', lost: 'unknown' }[outcome]!;
    if (outcome === 'retry') this.putOff.add(request.id);
  }

  settle(n: number, outcome: 'succeeded' | 'failed') {
    const request = this.pick(n, 'unknown');
    if (!request) return;
    this.wait(6_000);
    const settlement = { approvalId: request.id, outcome };
    this.subject.run((state, nowMs) => verdicts.settle(state, OWNER, settlement, nowMs));
    if (request.status !== 'unknown') return;
    if (outcome === 'succeeded') this.model.succeed(request);
    else request.status = 'failed';
  }

  /** Time passes, and the expiry saga does its round. */
  wait(ms: number) {
    this.model.nowMs += ms;
    for (const { id } of this.model.requests) {
      this.subject.run((state, nowMs) => endIfLapsed(state, id, nowMs));
    }
    this.model.endLapsed();
  }

  freeze(frozen: boolean) {
    this.subject.run((state) => setFreeze(state, OWNER, frozen));
    this.model.frozen = frozen;
  }

  revoke(key: number) {
    this.subject.run(() => accept({ type: 'KeyRevoked', data: { keyId: `${key}` } }));
    this.model.revoked.add(key);
    this.model.endLapsed();
  }

  changeOutside(dial: number, amount: number) {
    this.model.values[dial] = amount;
  }

  restart() {
    this.subject.reload();
  }

  take([name, ...args]: Step) {
    Reflect.apply(this[name], this, args);
  }
}

type Step = [name: Exclude<keyof Pair, 'model' | 'subject'>, ...args: unknown[]];

const step = (name: Step[0], ...args: fc.Arbitrary<unknown>[]) =>
  fc.tuple(fc.constant(name), ...args) as fc.Arbitrary<Step>;
const [n, key, dial] = [fc.nat(999), fc.nat(KEYS - 1), fc.nat(2)];
const amount = fc.constantFrom(90, 100, 110, 120);
const rarely = fc.constantFrom(false, false, false, false, true);
const [freeze, wait] = [
  step('freeze', rarely),
  step('wait', fc.constantFrom(1_000, 200_000, 200_000, 600_000, DAY_MS, 7 * DAY_MS)),
];
const changeOutside = step('changeOutside', dial, amount);
const revoke = step('revoke', fc.integer({ min: 1, max: KEYS - 1 }));
const policy = step(
  'policy',
  fc.boolean(),
  fc.boolean(),
  fc.constantFrom(5, 10, 20, 'kept', 'ended'),
);
const changeRole = step(
  'changeRole',
  fc.constantFrom(...MEMBERS.slice(1)),
  fc.constantFrom('viewer', 'approver'),
);
const outcome = fc.constantFrom('applied', 'applied', 'retry', 'failed', 'lost', 'lost-applied');
const meanwhile = fc.option(fc.oneof(freeze, wait, changeOutside, revoke, policy, changeRole), {
  freq: 2,
  nil: undefined,
});

const weighted: [number, fc.Arbitrary<Step>][] = [
  [6, step('credit', fc.integer({ min: 1, max: 120 }))],
  [1, step('reverse', fc.integer({ min: 1, max: 120 }))],
  [4, step('startRead', key)],
  [4, step('endRead', n, fc.boolean())],
  [16, step('propose', key, dial, amount)],
  [
    20,
    step(
      'decide',
      n,
      fc.constantFrom('approve', 'approve', 'approve', 'reject', 'edit'),
      rarely,
      amount,
      fc.constantFrom(...MEMBERS),
    ),
  ],
  [2, step('cancel', n, key)],
  [14, step('execute', n, outcome, meanwhile)],
  [3, step('settle', n, fc.constantFrom('succeeded', 'failed'))],
  [2, wait],
  [3, freeze],
  [1, changeOutside],
  [1, revoke],
  [4, policy],
  [2, changeRole],
  [2, step('restart')],
];

export const anyStep = fc.oneof(...weighted.map(([weight, arbitrary]) => ({ weight, arbitrary })));
