import { expect } from '@jest/globals';
import { Refusal } from '#libs/kernel';
import { toStored, whyBlocked } from '../../libs/gate/src/approvals/request.rules.js';
import { edit } from '../../libs/gate/src/approvals/verdict.rules.js';
import { bundle, dropItems } from '../../libs/gate/src/plans/bundle.rules.js';
import { inRunningOrder } from '../../libs/gate/src/plans/order.rules.js';
import type { PlanItem } from '../../libs/gate/src/plans/plan.rules.js';
import type { Pair } from './pair.js';
import type { Item } from './reference-plans.js';

function previewPlan(pair: Pair, asked: Item[]) {
  const items: PlanItem[] = [];
  for (const [at, { dial, amount, untilMs }] of asked.entries()) {
    const live = pair.preview(dial, amount, untilMs);
    if (live instanceof Refusal) return live;
    const proposal = toStored(live);
    const blocked = whyBlocked(pair.subject.state, proposal);
    if (blocked) return blocked;
    items.push({ number: at + 1, tool: 'write', args: { amount }, feeMicros: '30000', proposal });
  }
  return { ...bundle(inRunningOrder(items) as PlanItem[]), basis: null };
}

export const planSteps = {
  proposePlan(pair: Pair, key: number, writes: [dial: number, amount: number, forMs?: number][]) {
    const { model } = pair;
    const items = writes.map(([dial, amount, forMs]) => ({
      dial,
      amount: amount === model.values[dial] ? amount + 5 : amount,
      untilMs: forMs && model.nowMs + forMs,
    }));
    const args = { items: items.map(({ amount }) => ({ tool: 'write', args: { amount } })) };
    const call = { name: 'propose_plan', fingerprint: pair.newId(), args, writes: items.length };
    const { approvalId, answer } = pair.call(key, call, previewPlan(pair, items));
    expect(answer).toBe(model.plans.propose(approvalId, key, items));
  },

  drop(pair: Pair, n: number, number: number, member: string) {
    const { model, subject } = pair;
    const plan = pair.pick(n, 'pending', ({ items }) => items);
    if (!plan) return;
    const actor = { type: 'member', id: member } as const;
    const seen = { approvalId: plan.id, version: plan.version };
    const dropping = dropItems(subject.approvals.get(plan.id)!, { drop: [number] });
    const reply =
      dropping instanceof Refusal
        ? dropping
        : subject.run((state, nowMs) => edit(state, actor, { ...seen, ...dropping }, nowMs), actor);
    const mayDrop = plan.status === 'pending' && !model.policy.demoted.has(member);
    expect(!(reply instanceof Refusal)).toBe(mayDrop && model.plans.drop(plan, number));
  },
};
