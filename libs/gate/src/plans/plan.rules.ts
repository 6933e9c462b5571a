import type { JsonObject } from '#libs/kernel';
import type { Ending, StoredProposal } from '../approvals/approval.events.js';
import type { Footprint } from '../tools/tool.js';

export const PLAN_TOOL = 'propose_plan';
/** A plan sends nothing itself, so it holds no account's lane. Its items do. */
export const PLAN_LANE = 'plan';
export const MAX_ITEMS = 50;

export interface PlanItem {
  /** Its place in the list that the agent sent, from 1. Dropping others does not change it. */
  readonly number: number;
  readonly tool: string;
  readonly args: JsonObject;
  readonly reason?: string;
  readonly feeMicros: string;
  readonly proposal: StoredProposal;
  readonly footprint?: Footprint;
}

export interface ItemOutcome {
  readonly item: number;
  readonly status: Ending;
  readonly code: string;
  readonly message: string;
}

export interface PlanProgress {
  readonly dropped: readonly PlanItem[];
  /** In the order in which they ran. */
  readonly outcomes: readonly ItemOutcome[];
  /** The number of the item that has started and not ended. */
  readonly running?: number;
}

/** The part of an approval, or of an edit, that says whether it is a plan. */
interface Proposed {
  readonly proposal: Pick<StoredProposal, 'lane' | 'plan'>;
  readonly progress?: PlanProgress;
}

const NOT_STARTED: PlanProgress = { dropped: [], outcomes: [] };

export const isPlan = ({ proposal }: Proposed): boolean => proposal.lane === PLAN_LANE;

/** In the order in which they run. A single write has none. */
export const itemsOf = (write: Proposed): readonly PlanItem[] =>
  isPlan(write) ? (write.proposal.plan as unknown as { items: PlanItem[] }).items : [];

export const progressOf = ({ progress }: Proposed): PlanProgress => progress ?? NOT_STARTED;

/** Those that have not ended, the running one first. */
export const itemsLeft = (plan: Proposed): readonly PlanItem[] =>
  itemsOf(plan).slice(progressOf(plan).outcomes.length);

export function itemsDropped(before: Proposed, after: Proposed): PlanItem[] {
  const kept = new Set(itemsOf(after).map(({ number }) => number));
  return itemsOf(before).filter(({ number }) => !kept.has(number));
}

export const feesMicrosOf = (items: readonly PlanItem[]): bigint =>
  items.reduce((sum, { feeMicros }) => sum + BigInt(feeMicros), 0n);

export const targetsOf = (items: readonly PlanItem[]): string[] =>
  items.flatMap(({ proposal }) => proposal.targets);

/** Derived, so that an item has one id on every node, and its every event tells its plan. */
export const itemIdOf = (planId: string, number: number): string => `${planId}-item-${number}`;

/** A regular expression that PostgreSQL reads in the same way. */
export const ITEM_ID_ENDING = '-item-[0-9]+$';
const itemIdEnding = new RegExp(ITEM_ID_ENDING);

/** Undefined for an approval that is no plan's item. */
export function planIdOf(approvalId: string): string | undefined {
  const at = approvalId.search(itemIdEnding);
  return at < 0 ? undefined : approvalId.slice(0, at);
}
