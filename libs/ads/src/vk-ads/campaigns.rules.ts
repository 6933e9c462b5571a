import type { Bid, Budget, Campaign, Group, Status } from '../port/campaign.js';
import { hasNoSearchTerms } from '../port/negatives.js';
import type { VkGroup, VkPlan } from './objects.js';

const STATUSES: Readonly<Record<string, Status>> = {
  active: 'active',
  blocked: 'paused',
  deleted: 'archived',
};
// VK documents no allowance to bill above a budget.
const CEILINGS = {
  daily: { day: 100n, month: 3_100n },
  lifetime: { day: 100n, month: 100n },
} as const;

export const BUDGET_FIELDS = { daily: 'budget_limit_day', lifetime: 'budget_limit' } as const;

export const CAP_IS_ON_PLAN =
  'This campaign holds one price cap for all its groups, and VK Ads has no keywords. ' +
  'Change that cap, with one bid that names no group or keyword.';

type Holder = VkPlan | VkGroup;

export const toStatus = (status: string): Status => STATUSES[status] ?? 'unknown';

export const isDeleted = ({ status }: { readonly status: string }): boolean => status === 'deleted';

export const whyDeleted = (thing: string): string =>
  `The ${thing} is archived (deleted, in VK Ads), and setting its status would bring it back. ` +
  'A person must restore it in VK Ads first.';

/** Then it holds the price cap too, and its groups show copies of both. */
export const holdsBudget = (plan: VkPlan): boolean => Boolean(plan.autobidding_mode);

/** Older strategies pay a fixed price instead. */
export const takesCap = (holder: Holder): boolean => holder.autobidding_mode === 'max_goals';

const hasEnded = ({ date_end }: Holder, today: string): boolean =>
  Boolean(date_end && date_end.slice(0, 10) < today);

const statusOn = (holder: Holder, today: string): Status =>
  holder.status === 'active' && hasEnded(holder, today) ? 'ended' : toStatus(holder.status);

export function budgetOf(holder: Holder, level: 'plan' | 'group'): Budget | null {
  const period = holder.budget_limit_day > 0n ? 'daily' : 'lifetime';
  const micros = holder[BUDGET_FIELDS[period]];
  if (micros === 0n) return null;
  return { id: `${level}-${holder.id}`, period, micros, ceilingPercent: CEILINGS[period] };
}

export const NO_SEARCH_TERMS = hasNoSearchTerms('VK Ads');

export function restrictionsOf(plan: VkPlan, today: string): Campaign['restrictions'] {
  const negatives = NO_SEARCH_TERMS.message;
  if (isDeleted(plan)) {
    const reason = whyDeleted('campaign');
    return {
      pause: reason,
      resume: reason,
      budget: reason,
      bids: reason,
      create_ad: reason,
      negatives,
    };
  }
  return {
    negatives,
    ...(holdsBudget(plan) && { bids: CAP_IS_ON_PLAN }),
    ...(hasEnded(plan, today) && {
      resume: `The campaign ended on ${plan.date_end}. A person must move its end date in VK Ads.`,
    }),
  };
}

export function toCampaign(plan: VkPlan, today: string): Campaign {
  const status = statusOn(plan, today);
  const issues = plan.vkads_status?.codes.join(', ');
  return {
    id: plan.id,
    name: plan.name,
    status,
    ...(status === 'active' && issues && { notServingBecause: issues }),
    budget: holdsBudget(plan) ? budgetOf(plan, 'plan') : null,
    strategy: plan.autobidding_mode || 'set on each group',
    ...(takesCap(plan) &&
      !isDeleted(plan) && { strategyBid: { kind: 'price_cap', micros: plan.max_price } }),
    restrictions: restrictionsOf(plan, today),
  };
}

function bidOf(group: VkGroup, plan: VkPlan): Bid | null {
  if (holdsBudget(plan)) {
    return { ownMicros: 0n, effectiveMicros: plan.max_price, source: 'strategy' };
  }
  if (!takesCap(group)) return null;
  return { ownMicros: group.max_price, effectiveMicros: group.max_price, source: 'group' };
}

export const toGroup = (group: VkGroup, plan: VkPlan, today: string): Group => ({
  id: group.id,
  name: group.name,
  status: statusOn(group, today),
  budget: holdsBudget(plan) || isDeleted(group) ? null : budgetOf(group, 'group'),
  bid: bidOf(group, plan),
});
