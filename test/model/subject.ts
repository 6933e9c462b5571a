import type { Rule } from '#libs/event-store';
import { gateSlices } from '#libs/gate';
import { accessSlice } from '#libs/identity';
import { accept, type Actor, type Refusal } from '#libs/kernel';
import { ledgerSlice } from '#libs/ledger';
import { tenantAggregate } from '#libs/tenant';
import type { Aggregate, Folded } from '../../libs/event-store/src/runner/aggregate.js';
import { decideBatch } from '../../libs/event-store/src/runner/decide-batch.js';
import { stateFromText, stateToText } from '../../libs/event-store/src/runner/state-text.js';
import { chainStart } from '../../libs/event-store/src/store/chain.js';
import { isApprovalEvent } from '../../libs/gate/src/approvals/approval.events.js';
import { type Approval, evolveApproval } from '../../libs/gate/src/approvals/approval.rules.js';
import type { GateState } from '../../libs/gate/src/gate.state.js';
import { aftermathIdOf, withAftermath } from '../../libs/gate/src/reversals/aftermath.rules.js';
import { TTL_MS } from './reference.js';

export const OWNER: Actor = { type: 'member', id: 'owner' };
export const KEYS = 3;
export const MEMBERS = ['owner', 'ann', 'bob'];

const slices = [accessSlice, ledgerSlice, ...gateSlices];
const aggregate = tenantAggregate(slices) as unknown as Aggregate<GateState>;

/** The product's own rules, slices and batch decider, with a list for a store. */
export class Subject {
  readonly bodies: string[] = [];
  /** Ended ones too, as the inbox keeps them. */
  readonly approvals = new Map<string, Approval>();
  private folded: Folded<GateState> = { ...chainStart('model'), state: aggregate.initialState };

  constructor(private readonly nowMs: () => number) {
    const keys = Array.from({ length: KEYS }, (_, n) => ({
      type: 'KeyCreated',
      data: {
        keyId: `${n}`,
        memberId: 'owner',
        name: 'k',
        access: 'write',
        scope: {},
        expiresAtMs: null,
      },
    }));
    const policy = { approvalTtlSeconds: TTL_MS / 1_000, allowances: [] };
    this.run(() => accept({ type: 'TenantCreated', data: { name: 'Model', ownerId: 'owner' } }));
    for (const id of MEMBERS.slice(1)) {
      const terms = { invitationId: id, role: 'approver' };
      const invited = { ...terms, inviterId: 'owner', expiresAtMs: nowMs() + 1 };
      this.run(() => accept({ type: 'MemberInvited', data: invited }));
      this.run(() => accept({ type: 'MemberJoined', data: { ...terms, memberId: id } }));
    }
    this.run(() => accept(...keys));
    this.run(() => accept({ type: 'PolicySet', data: policy }));
  }

  get state() {
    return this.folded.state;
  }

  get events() {
    return this.bodies.map((body) => JSON.parse(body));
  }

  run<Reply>(rule: Rule<GateState, Reply>, actor: Actor = OWNER) {
    let reply: unknown;
    const command = {
      origin: { actor, cause: 'model' },
      rule,
      resolve: (decided: { reply: unknown }) => void (reply = decided.reply),
      reject: (error: unknown) => {
        throw error;
      },
    };
    const batch = decideBatch(aggregate, this.folded, [command], this.nowMs());
    this.folded = batch.end;
    this.bodies.push(...batch.stored.map(({ body }) => body));
    for (const event of batch.recorded) {
      const change = this.approvals.get(aftermathIdOf(event) ?? '');
      if (change) this.approvals.set(change.id, withAftermath(change, event));
      if (!isApprovalEvent(event)) continue;
      const { approvalId } = event.data;
      this.approvals.set(approvalId, evolveApproval(this.approvals.get(approvalId), event));
    }
    for (const give of batch.answers) give();
    return reply as Reply | Refusal;
  }

  /** Goes on from a snapshot of the state, as a restarted node would. */
  reload() {
    this.folded = { ...this.folded, state: stateFromText(stateToText(this.state)) };
  }

  /** From the stored bytes alone. */
  replay() {
    return this.events.reduce(
      (state, event) => aggregate.evolve(state, event),
      aggregate.initialState,
    );
  }
}
