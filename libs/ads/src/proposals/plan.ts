import type { BidTarget, Change } from '../port/change.js';

/** A row of `adjust_bid` that is to be sent. */
export type PlannedRow = {
  /** Its place in the tool's arguments, which may hold rows that are not sent. */
  readonly index: number;
  /** A digest of the live values that the approver saw. */
  readonly before: string;
  /** It had no bid of its own, and took its group's or its strategy's. */
  readonly wasInherited?: true;
};

export type RowOutcome = BidTarget & {
  readonly index: number;
  readonly outcome: 'applied' | 'failed' | 'skipped' | 'unchanged';
  readonly reason?: string;
};

export type Plan = {
  readonly accountId: string;
  readonly change: Change;
  /** For bids: one for each of `change.bids`, in the same order. */
  readonly rows?: readonly PlannedRow[];
  /** For bids: the rows that are not sent, so that the result can list them. */
  readonly leftOut?: readonly RowOutcome[];
};

export const budgetTargetName = (accountId: string, budget: { readonly id: string }): string =>
  `${accountId}/budgets/${budget.id}`;

export function bidTargetName(
  accountId: string,
  campaignId: string,
  { groupId, keywordId }: BidTarget,
): string {
  if (!groupId) return `${accountId}/campaigns/${campaignId}/bid`;
  return `${accountId}/groups/${groupId}${keywordId ? `/keywords/${keywordId}` : ''}/bid`;
}

/** An adapter counts the rows it was given, and the agent those that it sent. */
export const inArgumentRows = ({ rows }: Plan, text: string): string =>
  text.replace(/\bbids\.(\d+)/g, (name, place: string) => {
    const row = rows?.[Number(place)];
    return row ? `bids.${row.index}` : name;
  });
