import { money, type Money } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import { ACTIONS, type Bid, type Budget, type Campaign, type Group } from '../port/campaign.js';
import { NO_BUDGET, whyRestricted, whyStatusForbids } from '../proposals/checks.js';

export const budgetView = (
  budget: Budget | null,
  currency: string,
): (Money & Pick<Budget, 'period'>) | null =>
  budget && { ...money(budget.micros, currency), period: budget.period };

/** The bid in force, and where it comes from. */
export const bidView = (bid: Bid | null, currency: string): (Money & Pick<Bid, 'source'>) | null =>
  bid?.effectiveMicros ? { ...money(bid.effectiveMicros, currency), source: bid.source } : null;

/** Without the groups, a campaign that has no budget is taken to keep it in them. */
export function changesView(
  campaign: Campaign,
  groups?: readonly Group[],
): { accepts: string[]; refuses: Record<string, string | undefined> } {
  const reasons = new Map<string, string | undefined>(
    ACTIONS.map((action) => [action, whyRestricted(campaign, action)]),
  );
  if (!campaign.budget && groups?.every(({ budget }) => !budget)) {
    reasons.set('budget', reasons.get('budget') ?? NO_BUDGET);
  }
  if (campaign.strategyBid) {
    reasons.set('strategy_bid', whyStatusForbids('campaign', campaign.status, 'bids'));
  }
  return {
    accepts: [...reasons].filter(([, reason]) => !reason).map(([action]) => action),
    refuses: Object.fromEntries([...reasons].filter(([, reason]) => reason)),
  };
}

export function campaignView(account: AdAccount, campaign: Campaign): object {
  const { id, name, status, notServingBecause, budget, strategyBid } = campaign;
  const { currency } = account;
  return {
    id,
    accountId: account.id,
    sandbox: account.sandbox,
    name,
    status,
    notServingBecause,
    budget: budgetView(budget, currency),
    strategyBid: strategyBid && {
      kind: strategyBid.kind,
      // Zero means that there is no cap, and must not read as a cap of nothing.
      amount: strategyBid.micros === 0n ? null : money(strategyBid.micros, currency).amount,
      currency,
    },
    accepts: changesView(campaign).accepts,
  };
}
