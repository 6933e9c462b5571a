import type { Period } from './campaign.js';

export type BidTarget = { readonly groupId: string; readonly keywordId?: string };

export type StatusChange = {
  readonly kind: 'status';
  readonly campaignId: string;
  readonly status: 'active' | 'paused' | 'archived';
};

export type BudgetChange = {
  readonly kind: 'budget';
  readonly campaignId: string;
  readonly budgetId: string;
  readonly period: Period;
  readonly micros: string;
};

export type BidsChange = {
  readonly kind: 'bids';
  readonly campaignId: string;
  readonly bids: readonly (BidTarget & { readonly micros: string })[];
};

/** A write, in absolute values. It is stored with its approval, so micros are decimal strings. */
export type Change = StatusChange | BudgetChange | BidsChange;
