import { money, type Money } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import type { Bid, Budget, Campaign } from '../port/campaign.js';

export const budgetView = (
  budget: Budget | null,
  currency: string,
): (Money & Pick<Budget, 'period'>) | null =>
  budget && { ...money(budget.micros, currency), period: budget.period };

/** The bid in force, and where it comes from. */
export const bidView = (bid: Bid | null, currency: string): (Money & Pick<Bid, 'source'>) | null =>
  bid?.effectiveMicros ? { ...money(bid.effectiveMicros, currency), source: bid.source } : null;

export const campaignView = (
  account: AdAccount,
  { id, name, status, budget }: Campaign,
): object => ({
  id,
  accountId: account.id,
  name,
  status,
  budget: budgetView(budget, account.currency),
});
