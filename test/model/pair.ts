import { expect } from '@jest/globals';
import { accept, type JsonObject, Refusal, toTimestamp } from '#libs/kernel';
import { creditGranted, reverseCredit } from '#libs/ledger';
import { endIfLapsed } from '../../libs/gate/src/approvals/ending.rules.js';
import * as requests from '../../libs/gate/src/approvals/request.rules.js';
import * as verdicts from '../../libs/gate/src/approvals/verdict.rules.js';
import * as calls from '../../libs/gate/src/calls/call.rules.js';
import { type Claim, claimExecution } from '../../libs/gate/src/execution/claim.rules.js';
import { recordCheck, recordOutcome } from '../../libs/gate/src/execution/outcome.rules.js';
import { commitToSending } from '../../libs/gate/src/execution/sending.rules.js';
import { setFreeze, setPolicy } from '../../libs/gate/src/policy/policy.rules.js';
import type { Proposal } from '../../libs/gate/src/tools/tool.js';
import { proposeDial } from '../support/dials.js';
import { planSteps } from './plan-steps.js';
import { campaignOf, LIMITS } from './reference-policy.js';
import { isUnsent, Reference, type Request, TTL_MS } from './reference.js';
import { revertSteps } from './revert-steps.js';
import { MEMBERS, OWNER, Subject } from './subject.js';

/** In place of a random number, picks the last request that fits. */
export const NEWEST = -1;

const codeOf = (reply: unknown) => (reply instanceof Refusal ? reply.code : 'ok');

/** Does each step to the product and to the reference, and compares their answers. */
export class Pair {
  readonly model = new Reference();
  readonly subject = new Subject(() => this.model.nowMs);
  private lastId = 0;
  /** Approvals that the platform once put off, and that no worker has taken since. */
  private readonly putOff = new Set<string>();

  private readonly removed = new Set<string>();

  newId = () => `id-${++this.lastId}`;

  preview(dial: number, amount: number, untilMs?: number): Proposal | Refusal {
    const shown = proposeDial(
      { dial: `${dial}`, amount: `${amount}` },
      `${this.model.values[dial]}`,
    );
    if (shown instanceof Refusal) return shown;
    const live = { ...shown, spender: campaignOf(dial) };
    if (!untilMs) return live;
    const revert = { at: toTimestamp(untilMs), timeZone: 'UTC' };
    return { ...live, allowable: false, preview: { ...live.preview, revert } };
  }

  /** Mostly one with the status that the step is meant for, and sometimes any at all. */
  pick(n: number, status: string, isKind = (_: Request): unknown => true): Request | undefined {
    if (n === NEWEST) return this.model.requests.findLast((r) => r.status === status && isKind(r));
    const ofKind = this.model.requests.filter(isKind);
    const fitting = ofKind.filter((request) => request.status === status);
    const pool = n % 5 > 0 && fitting.length > 0 ? fitting : ofKind;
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

  /** An agent's call of a write tool. Its answer is an approval's id, or a refusal's code. */
  call(
    key: number,
    given: { name: string; fingerprint: string; args: JsonObject; writes: number },
    live: Proposal | Refusal,
  ) {
    const { name, fingerprint, args, writes } = given;
    const [callId, approvalId, keyId] = [this.newId(), this.newId(), `${key}`];
    const tool = { name, access: 'write', price: 'write' } as const;
    const prices = Array.from({ length: writes }, () => tool.price);
    const write = { keyId, fingerprint, args, reason: 'why' };
    const request = { callId, keyId, tool, prices, args, write };
    let reply = this.subject.run((state, nowMs) => requests.acceptWrite(state, request, nowMs));
    if (!(reply instanceof Refusal) && typeof reply !== 'string') {
      const proposal = live instanceof Refusal ? live : requests.toStored(live);
      reply = this.subject.run((state, nowMs) =>
        requests.requestApproval(state, request, approvalId, proposal, nowMs),
      );
      this.subject.run((state) => calls.failCall(state, callId, 'refused'));
    }
    return { approvalId, answer: reply instanceof Refusal ? reply.code : reply };
  }

  propose(key: number, dial: number, amount: number, forMs?: number) {
    const untilMs = forMs && this.model.nowMs + forMs;
    const fingerprint = `${key}/${dial}/${amount}/${untilMs}`;
    const call = { name: 'write', fingerprint, args: { amount }, writes: 1 };
    const { approvalId, answer } = this.call(key, call, this.preview(dial, amount, untilMs));
    expect(answer).toBe(this.model.propose(approvalId, key, dial, amount, untilMs));
  }

  decide(
    n: number,
    verb: 'approve' | 'reject' | 'edit',
    isOutdated: boolean,
    amount: number,
    member: string,
  ) {
    const { policy, plans, reverts, values } = this.model;
    const isKind = ({ items }: Request) => !(items && verb === 'edit');
    const request = this.pick(n, 'pending', isKind) ?? this.pick(n, 'executing', isKind);
    if (!request) return;
    const live = verb === 'edit' && this.preview(request.dial, amount, request.untilMs);
    if (live instanceof Refusal) return;
    const seen = { approvalId: request.id, version: request.version - (isOutdated ? 1 : 0) };
    const actor = { type: 'member', id: member } as const;
    const reply = this.subject.run((state, nowMs) => {
      if (verb === 'approve') return verdicts.approve(state, actor, seen, nowMs);
      if (!live) return verdicts.reject(state, actor, { ...seen, reason: 'no' }, nowMs);
      const edit = { ...seen, args: { amount }, proposal: requests.toStored(live), note: null };
      return verdicts.edit(state, actor, edit, nowMs);
    }, actor);
    const before = values[request.dial]!;
    const write = plans.inHand(request);
    const isHeldUp = this.model.isHeld(write) || this.putOff.has(write.id);
    const canTakeBack = verb === 'reject' && write.status === 'approved' && isHeldUp;
    const isEmptyEdit = verb === 'edit' && amount === request.amount && before === request.before;
    const isOpenTo = (request.status === 'pending' || canTakeBack) && !policy.demoted.has(member);
    const keeps = verb !== 'approve' && request.takesBack?.as === 'revert' && request.takesBack;
    const succeeds =
      isOpenTo &&
      !isOutdated &&
      !isEmptyEdit &&
      (!keeps || reverts.mayKeep(keeps.change, member, verb)) &&
      (verb !== 'approve' || policy.approve(request, member));
    expect(codeOf(reply) === 'ok').toBe(succeeds);
    if (!succeeds) return;
    if (verb === 'approve') {
      if (request.items && request.by) plans.startNext(request);
      return;
    }
    policy.object(write);
    if (verb === 'reject') this.model.end(write, 'rejected');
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
    if (this.removed.has(memberId)) return;
    this.subject.run(() => accept({ type: 'MemberRoleChanged', data: { memberId, role } }));
    this.model.policy.demoted[role === 'viewer' ? 'add' : 'delete'](memberId);
    this.model.endLapsed();
  }

  remove(memberId: string) {
    this.subject.run(() => accept({ type: 'MemberRemoved', data: { memberId } }));
    this.removed.add(memberId);
    this.model.policy.demoted.add(memberId);
    this.model.endLapsed();
  }

  cancel(n: number, key: number) {
    const request = this.pick(n, n % 2 ? 'pending' : 'executing');
    if (!request) return;
    this.subject.run((state) => verdicts.cancel(state, `${key}`, request.id));
    const write = this.model.plans.inHand(request);
    if (isUnsent(write) && write.key === key) this.model.end(write, 'cancelled');
  }

  /** One worker's whole attempt. `meanwhile` happens between its claim and its `sending`, and `inFlight` after that. */
  execute(
    n: number,
    outcome: 'applied' | 'retry' | 'failed' | 'lost' | 'lost-applied',
    meanwhile?: Step,
    inFlight?: Step,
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
      (this.model.isHeld(request) ? 'approved' : isStale ? 'stale' : undefined);
    expect(commit() !== undefined).toBe(stopsAs === undefined);
    expect(commit()).toBeUndefined();
    if (stopsAs === 'approved') return this.putBack(request);
    if (stopsAs) return this.model.end(request, stopsAs);
    if (inFlight) this.take(inFlight);
    this.send(request, claim, outcome);
  }

  private putBack(request: Request) {
    request.status = 'approved';
    this.putOff.add(request.id);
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
    if (outcome.endsWith('applied')) this.model.end(request, 'succeeded');
    else if (outcome === 'failed') this.model.end(request, 'failed');
    else if (outcome === 'retry') this.putBack(request);
    else for (const each of [request, request.plan ?? request]) each.status = 'unknown';
  }

  settle(n: number, outcome: 'succeeded' | 'failed') {
    const request = this.pick(n, 'unknown');
    if (!request) return;
    this.wait(6_000);
    const settlement = { approvalId: request.id, outcome };
    this.subject.run((state, nowMs) => verdicts.settle(state, OWNER, settlement, nowMs));
    if (request.status === 'unknown') this.model.end(this.model.plans.inHand(request), outcome);
  }

  /** Time passes, and the expiry saga does its round. */
  wait(ms: number) {
    this.model.nowMs += ms;
    for (const id of this.model.open.map((request) => request.id)) {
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
    if (name in MORE_STEPS) Reflect.apply(Reflect.get(MORE_STEPS, name), null, [this, ...args]);
    else Reflect.apply(Reflect.get(this, name), this, args);
  }
}

const MORE_STEPS = { ...planSteps, ...revertSteps };

export type Step = [name: keyof Pair | keyof typeof MORE_STEPS, ...args: unknown[]];
