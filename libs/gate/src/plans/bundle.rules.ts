import { z } from 'zod';
import { codeOf, type Json, type JsonObject, Refusal, validate } from '#libs/kernel';
import type { StoredProposal } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import { say } from '../gate.sentences.js';
import type { Preview } from '../tools/preview.js';
import type { Proposal } from '../tools/tool.js';
import { isTemporaryCut, type Net, netOf } from './net.rules.js';
import { itemsOf, MAX_ITEMS, PLAN_LANE, type PlanItem, targetsOf } from './plan.rules.js';

const distinct = <Value>(values: readonly Value[]): Value[] => [
  ...new Map(values.map((value) => [JSON.stringify(value), value])).values(),
];

function summaryOf(count: number, net: readonly Net[]): string {
  const moves = net
    .filter(({ cuts, rises }) => Number(cuts.amount) + Number(rises.amount) > 0)
    .map(({ perDay: { amount, currency } }) => {
      return `${Number(amount) > 0 ? '+' : ''}${amount} ${currency}`;
    });
  const size = `A plan of ${count} ${count === 1 ? 'change' : 'changes'}`;
  return moves.length > 0 ? `${size}, net ${moves.join(' and ')} a day` : size;
}

function previewOf(items: readonly PlanItem[]): Preview {
  const previews = items.map(({ proposal }) => proposal.preview);
  const net = netOf(items, ({ proposal: { preview } }) => {
    return preview.worstCase && { ...preview.worstCase, restOfMonth: preview.worstCase.month };
  });
  const unknown = previews.filter(({ exposure }) => !exposure).length;
  // One figure would understate a plan that has a second currency, or an item with no figure.
  const whole = net.length === 1 && unknown === 0 ? net[0] : undefined;
  const unbudgeted = items.filter(({ footprint }) => !footprint?.dailyLimits.length).length;
  const warnings = [
    ...(unknown > 0 ? [say('plan_exposure_unknown', { count: unknown })] : []),
    ...(unbudgeted > 0 && net.length > 0 ? [say('plan_net_partial', { count: unbudgeted })] : []),
    ...(items.some(isTemporaryCut) ? [say('plan_cut_temporary')] : []),
  ];
  const reasons = distinct(previews.flatMap(({ risk }) => risk?.reasons ?? []));
  const isRisky = previews.some(({ risk }) => risk?.level === 'high');
  return {
    summary: summaryOf(items.length, net),
    // The two outermost, such as the platform and the account.
    subjects: distinct(previews.flatMap(({ subjects }) => subjects.slice(0, 2))),
    changes: [],
    exposure: whole?.exposure ?? null,
    worstCase: whole?.worstCase ? { day: whole.worstCase.day, month: whole.worstCase.month } : null,
    alsoAffects: [],
    warnings: warnings.map(({ text }) => text),
    warningCodes: warnings.map(codeOf),
    risk: { level: isRisky ? 'high' : 'normal', reasons },
  };
}

/** Takes the items in running order. Each has a basis of its own, and the plan needs none. */
export const bundle = (items: readonly PlanItem[]): Omit<Proposal, 'basis'> => ({
  preview: previewOf(items),
  lane: PLAN_LANE,
  lanes: distinct(items.map(({ proposal }) => proposal.lane)),
  targets: targetsOf(items),
  plan: { items } as unknown as Json,
  allowable: false,
  steps: [],
});

const dropSchema = z.strictObject(
  {
    drop: z.array(z.int()).max(MAX_ITEMS).default([]),
    reason: z.string().trim().min(1).max(2_000).optional(),
  },
  { error: 'a plan is edited only by dropping items, as in {"drop": [2, 5]}' },
);

interface Dropping {
  readonly args: JsonObject;
  readonly proposal: StoredProposal;
  readonly note: string | null;
}

/** The items that stay are not read again: they run against what the approver has been shown. */
export function dropItems(plan: Approval, changedArgs: unknown): Dropping | Refusal {
  const asked = validate(dropSchema, changedArgs, ['args']);
  if (asked instanceof Refusal) return asked;
  if (asked.drop.length === 0)
    return new Refusal(400, 'nothing_dropped', 'args.drop: choose an item to drop.');
  const items = itemsOf(plan);
  const absent = asked.drop.find((number) => !items.some((item) => item.number === number));
  if (absent !== undefined) {
    const message = `args.drop: the plan has no item ${absent}, or it was dropped already.`;
    return new Refusal(400, 'no_such_item', message);
  }
  const kept = items.filter(({ number }) => !asked.drop.includes(number));
  if (kept.length === 0) {
    return new Refusal(400, 'plan_emptied', 'args.drop: no item would be left. Reject the plan.');
  }
  const { items: asAsked } = (plan.originalArgs ?? plan.args) as { items: JsonObject[] };
  // The card still shows the dropped items, so whoever may not see their accounts may not see it.
  const { basisDigest, lanes } = plan.proposal;
  return {
    args: { items: asAsked.filter((_, at) => kept.some(({ number }) => number === at + 1)) },
    proposal: { ...bundle(kept), basisDigest, lanes },
    note: asked.reason ?? null,
  };
}
