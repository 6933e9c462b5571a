import type { Campaign, Period } from './campaign.js';

/** A keyword, a group, or with neither id the campaign's `strategyBid`. */
export type BidTarget = { readonly groupId?: string; readonly keywordId?: string };

/** With no `groupId` it is the campaign's. A keyword or an ad is named together with its group. */
export type StatusChange = {
  readonly kind: 'status';
  readonly campaignId: string;
  readonly groupId?: string;
  readonly keywordId?: string;
  readonly adId?: string;
  readonly status: 'active' | 'paused' | 'archived';
};

export type BudgetChange = {
  readonly kind: 'budget';
  readonly campaignId: string;
  /** Set where the group holds the budget. */
  readonly groupId?: string;
  readonly budgetId: string;
  readonly period: Period;
  readonly micros: string;
};

/** Up to 1,000 rows. A `strategyBid` comes alone, and never changes the strategy's type. */
export type BidsChange = {
  readonly kind: 'bids';
  readonly campaignId: string;
  readonly bids: readonly (BidTarget & { readonly micros: string })[];
  /** What the campaign's `strategyBid` was when this was proposed. */
  readonly strategyBidKind?: NonNullable<Campaign['strategyBid']>['kind'];
};

/**
 * A text ad that starts serving once the platform has reviewed it. The group had no ad with the same
 * texts and URL just before sending, so finding one afterwards proves that this one landed.
 */
export type AdChange = {
  readonly kind: 'ad';
  readonly campaignId: string;
  readonly groupId: string;
  readonly headlines: readonly string[];
  readonly descriptions: readonly string[];
  readonly url: string;
};

/** Phrases in the platform's notation. Just before sending, the list had none to add and all to remove. */
export type NegativesChange = {
  readonly kind: 'negatives';
  readonly action: 'add' | 'remove';
  readonly campaignId: string;
  readonly groupId?: string;
  readonly phrases: readonly string[];
};

/** A write, in absolute values. It is stored with its approval, so micros are decimal strings. */
export type Change = StatusChange | BudgetChange | BidsChange | AdChange | NegativesChange;

/** What a write that landed, wholly or in part, is known to have done. */
export type Landed = {
  readonly requestId?: string;
  /** For bids: the rows that were not applied, by their place in `bids`. */
  readonly failedRows?: readonly { readonly index: number; readonly message: string }[];
  /** For a write of several requests: each step, in order. */
  readonly steps?: readonly {
    readonly name: string;
    readonly outcome: 'applied' | 'not_applied' | 'unknown';
    readonly message?: string;
  }[];
  readonly createdAdId?: string;
};

/** Whether the campaign's amount still means what it meant to the approver. */
export const steersAsProposed = (
  { strategyBidKind }: BidsChange,
  { strategyBid }: Campaign,
): boolean => !strategyBidKind || strategyBidKind === strategyBid?.kind;

/** For telling whether two ads lead to the same page. */
export const normalUrl = (url: string): string => (URL.canParse(url) ? new URL(url).href : url);
