import { generateKeyPairSync } from 'node:crypto';
import { Readable } from 'node:stream';
import { type Anchors, verifyExport } from '#libs/audit';
import { type Actor, DAY_MS, type Recorded } from '#libs/kernel';
import { signHead } from '../../libs/audit/src/format/head.js';
import { FORMAT, hashedHeader, lineOf } from '../../libs/audit/src/format/lines.js';
import { chainEvent, chainStart } from '../../libs/event-store/src/store/chain.js';
import { toStored } from '../../libs/gate/src/approvals/request.rules.js';
import { allowance, proposeDial } from '../support/dials.js';

export const member = (id: string): Actor => ({ type: 'member', id });
export const OWNER = member('owner');
export const AGENT: Actor = { type: 'key', id: 'key' };
export const SYSTEM: Actor = { type: 'system' };

export const newKey = () => generateKeyPairSync('ed25519').privateKey;
const SERVER_KEY = newKey();
const STREAM = 'tenant-test';

export const verify = (file: string | Buffer, anchors?: Anchors) =>
  verifyExport(Readable.from([Buffer.from(file)]), anchors);

export const proposalOf = (amount: number, before = 100, dial = 'dial') =>
  toStored(proposeDial({ dial, amount: `${amount}` }, `${before}`) as never);

/** What someone who holds the database and the signing key can write: anything, well chained. */
export class History {
  readonly events: Recorded[] = [];
  nowMs = Date.UTC(2027, 0, 1);
  private readonly lines = [
    lineOf('header', hashedHeader({ format: FORMAT, stream: STREAM, filter: null })),
  ];
  private last = chainStart(STREAM);

  /** Starts with an owner, a viewer, an approver, a key that may write, and 1 USD. */
  constructor() {
    this.add('TenantCreated', { name: 'Tea\u2028Чай', ownerId: 'owner' });
    this.add('LedgerOpened', { currency: 'USD' });
    this.post('CreditGranted', 'credit', 1_000_000);
    for (const role of ['viewer', 'approver']) {
      const terms = { invitationId: role, role };
      this.add('MemberInvited', { ...terms, inviterId: 'owner', expiresAtMs: this.nowMs + 1 });
      this.add('MemberJoined', { ...terms, memberId: role }, member(role));
    }
    this.key('key');
  }

  add(type: string, data: object = {}, actor = OWNER) {
    const origin = { actor, cause: 'test' };
    const { recorded, stored } = chainEvent(this.last, { type, data }, origin, this.nowMs);
    this.last = { revision: recorded.revision, hash: stored.hash };
    this.events.push(recorded);
    this.lines.push(lineOf('event', stored));
    return this;
  }

  wait(ms: number) {
    this.nowMs += ms;
    return this;
  }

  key(keyId: string, terms: object = {}, actor = OWNER) {
    const usual = { name: keyId, memberId: 'owner', access: 'write', scope: {}, expiresAtMs: null };
    return this.add('KeyCreated', { keyId, ...usual, ...terms }, actor);
  }

  post(type: string, kind: string, micros: number, reservationId?: string, data: object = {}) {
    return this.add(
      type,
      { ...data, posting: { kind, micros: `${micros}`, reservationId } },
      SYSTEM,
    );
  }

  allow(terms: object = {}, actor = OWNER) {
    const policy = allowance({ maxStepPercent: 20, ...terms });
    return this.add('PolicySet', { approvalTtlSeconds: 86_400, ...policy }, actor);
  }

  step(type: string, approvalId: string, data: object = {}, actor = SYSTEM) {
    return this.add(type, { approvalId, ...data }, actor);
  }

  request(id: string, proposal: object = proposalOf(110), data: object = {}) {
    const call = { callId: `call-${id}`, keyId: 'key', keyName: 'key', fingerprint: id };
    const write = { tool: 'set_dial', args: {}, proposal, expiresAtMs: this.nowMs + DAY_MS };
    return this.step('ApprovalRequested', id, { ...call, ...write, ...data }, AGENT);
  }

  edit(id: string, proposal = proposalOf(105)) {
    return this.step('ApprovalEdited', id, { memberId: 'owner', args: {}, proposal }, OWNER);
  }

  /** With null, an allowance grants. */
  grant(id: string, memberId: string | null = 'owner', version = 1) {
    const actor = memberId === null ? AGENT : member(memberId);
    return this.step('ApprovalGranted', id, { memberId, version }, actor);
  }

  policy(terms: object) {
    return this.add('PolicySet', { approvalTtlSeconds: 86_400, allowances: [], ...terms });
  }

  vote(id: string, memberId = 'approver', actor = member(memberId)) {
    return this.step('ApprovalVoted', id, { memberId, version: 1 }, actor);
  }

  second(id: string, coApproverId = 'approver', version = 1) {
    return this.step('ApprovalGranted', id, { memberId: 'owner', coApproverId, version }, OWNER);
  }

  cut(id: string, proposal: object = proposalOf(50), data: object = {}) {
    const grant = { memberId: null, version: 1, asCut: true };
    return this.request(id, proposal, data).step('ApprovalGranted', id, grant, AGENT);
  }

  claim(id: string) {
    return this.step('ExecutionClaimed', id, { claimId: 'claim' });
  }

  send(id: string, data: object = {}) {
    return this.step('ExecutionSending', id, { claimId: 'claim', settleAtMs: 1, ...data });
  }

  end(id: string, status = 'succeeded', actor = SYSTEM) {
    return this.step('ApprovalEnded', id, { status, result: { code: status, message: '' } }, actor);
  }

  /** A whole write, from its request to its success. */
  write(id: string, memberId: string | null, proposal?: object) {
    return this.request(id, proposal).grant(id, memberId).claim(id).send(id).end(id);
  }

  head(key = SERVER_KEY) {
    const signedAt = new Date(this.nowMs).toISOString();
    return signHead({ stream: STREAM, ...this.last, signedAt }, key);
  }

  file(key = SERVER_KEY) {
    return `${this.lines.join('')}${JSON.stringify(this.head(key))}\n`;
  }
}
