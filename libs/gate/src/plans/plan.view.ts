import { z } from 'zod';
import { ENDINGS } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import { previewView, previewViewSchema } from '../approvals/preview.view.js';
import { type Net, netOf } from './net.rules.js';
import { isPlan, itemIdOf, itemsOf, type PlanItem, progressOf } from './plan.rules.js';

const ITEM_STATUSES = [
  'waiting',
  'executing',
  'unknown',
  ...ENDINGS,
  'skipped',
  'dropped',
] as const;

export const itemViewSchema = z
  .object({
    number: z.int().describe('Its place in the list that the agent sent, from 1.'),
    tool: z.string(),
    args: z.record(z.string(), z.unknown()),
    reason: z.string().optional().describe("The agent's claim, if the item has one of its own."),
    isCut: z.boolean(),
    preview: previewViewSchema,
    status: z.enum(ITEM_STATUSES).describe('`skipped`: the plan ended before its turn.'),
    approvalId: z.string().optional().describe('Once it has started, as an approval of its own.'),
    result: z.object({ code: z.string(), message: z.string() }).optional(),
  })
  .meta({ id: 'PlanItem' });

type ItemView = z.infer<typeof itemViewSchema>;
type Standing = Pick<ItemView, 'status' | 'approvalId' | 'result'>;

function standingOf(plan: Approval, number: number, isHeld: boolean): Standing {
  const { outcomes, running } = progressOf(plan);
  const approvalId = itemIdOf(plan.id, number);
  const outcome = outcomes.find(({ item }) => item === number);
  if (outcome) {
    const { status, code, message } = outcome;
    return { status, approvalId, result: { code, message } };
  }
  const isUnknown = plan.status === 'unknown';
  if (number === running) {
    return { status: isUnknown ? 'unknown' : isHeld ? 'waiting' : 'executing', approvalId };
  }
  if (isUnknown) return { status: plan.isForgotten ? 'unknown' : 'skipped' };
  if (!plan.result) return { status: 'waiting' };
  const done = plan.result.details?.done as readonly number[];
  return { status: done.includes(number) ? 'succeeded' : 'skipped' };
}

function itemView(item: PlanItem, standing: Standing, atMs: number): ItemView {
  const { number, tool, args, reason, proposal } = item;
  const preview = previewView(proposal, atMs);
  return { number, tool, args, reason, isCut: proposal.isCut ?? false, preview, ...standing };
}

/** In the order in which they run, and then those that a person dropped. */
export function itemViews(plan: Approval, isHeld: boolean, nowMs: number): ItemView[] {
  const atMs = plan.result?.atMs ?? nowMs;
  return [
    ...itemsOf(plan).map((item) => itemView(item, standingOf(plan, item.number, isHeld), atMs)),
    ...progressOf(plan).dropped.map((item) => itemView(item, { status: 'dropped' }, atMs)),
  ];
}

/** The net effect of the items that ran whole, if the plan stopped part of the way. */
export function landedNet(plan: Approval): Net[] | undefined {
  const { result } = plan;
  if (!isPlan(plan) || result?.code !== 'partly_applied') return undefined;
  const isWhole = ({ number }: PlanItem): boolean => {
    const standing = standingOf(plan, number, false);
    return standing.status === 'succeeded' && standing.result?.code !== 'partly_applied';
  };
  const worstCaseOf = ({ proposal }: PlanItem): Net['worstCase'] =>
    previewView(proposal, result.atMs).worstCase;
  return netOf(itemsOf(plan).filter(isWhole), worstCaseOf);
}

/** The items that an edit would leave, if it is a plan's. */
export const itemsOfDraft = (
  draft: Pick<Approval, 'proposal'>,
  nowMs: number,
): ItemView[] | undefined =>
  isPlan(draft)
    ? itemsOf(draft).map((item) => itemView(item, { status: 'waiting' }, nowMs))
    : undefined;
