import { z } from 'zod';
import type { Budget, Campaign } from '../port/campaign.js';
import type { Search } from './api.js';
import { enumField, idField, int64Field, statusField, textField } from './wire.js';

// A daily budget is an average: a day can bill twice as much, and a month 30.4 times.
const DAY_CEILING_PERCENT = 200n;
const MONTH_CEILING_PERCENT = 3_040n;
const PAID_BY_RESULT = ['CONVERSIONS', 'CONVERSION_VALUE', 'GUEST_STAY'];
const NOT_SERVING = ['PENDING', 'MISCONFIGURED', 'NOT_ELIGIBLE'];

export const NO_ARCHIVE =
  'Google Ads has no archive, only permanent removal, which Countersign never sends. Pause the campaign instead.';
const ENDED = "The campaign's end date has passed. A person must move it in Google Ads first.";
const SEARCH_ONLY =
  'A new ad is a responsive search ad, which only a Search campaign can hold. Choose one of those.';
const SERVES_ON_SEARCHES = ['SEARCH', 'SHOPPING', 'PERFORMANCE_MAX'];
const NO_QUERIES =
  'Negative keywords block queries only in Search, Shopping and Performance Max campaigns. Choose one of those.';

/**
 * The amount that steers each strategy. A campaign holds one of these messages at a time, so writing
 * to any but its own would switch its strategy.
 */
export const STRATEGY_BIDS: Readonly<Record<string, StrategyBidField | undefined>> = {
  MAXIMIZE_CONVERSIONS: {
    kind: 'target_cpa',
    message: 'maximizeConversions',
    field: 'targetCpaMicros',
  },
  TARGET_CPA: { kind: 'target_cpa', message: 'targetCpa', field: 'targetCpaMicros' },
  TARGET_SPEND: { kind: 'click_cap', message: 'targetSpend', field: 'cpcBidCeilingMicros' },
};

export interface StrategyBidField {
  readonly kind: 'target_cpa' | 'click_cap';
  readonly message: 'maximizeConversions' | 'targetCpa' | 'targetSpend';
  readonly field: 'targetCpaMicros' | 'cpcBidCeilingMicros';
}

const schemeSchema = z
  .object({ targetCpaMicros: int64Field, cpcBidCeilingMicros: int64Field })
  .optional();

const rowSchema = z.object({
  campaign: z.object({
    id: idField,
    name: textField,
    status: statusField,
    servingStatus: enumField,
    primaryStatus: enumField,
    primaryStatusReasons: z.array(z.string()).default([]),
    advertisingChannelType: enumField,
    paymentMode: enumField,
    biddingStrategyType: enumField,
    biddingStrategy: z.string().optional(),
    maximizeConversions: schemeSchema,
    targetCpa: schemeSchema,
    targetSpend: schemeSchema,
  }),
  campaignBudget: z
    .object({
      id: idField.optional(),
      period: enumField,
      amountMicros: int64Field,
      totalAmountMicros: int64Field,
    })
    .optional(),
});

type Row = z.infer<typeof rowSchema>;

function budgetOf({ campaign, campaignBudget }: Row): Budget | null {
  if (!campaignBudget?.id) return null;
  const { id, period, amountMicros, totalAmountMicros } = campaignBudget;
  if (period === 'CUSTOM_PERIOD' && totalAmountMicros > 0n) {
    const ceilingPercent = { day: 100n, month: 100n };
    return { id, period: 'lifetime', micros: totalAmountMicros, ceilingPercent };
  }
  if (period !== 'DAILY' || amountMicros === 0n) return null;
  const day = PAID_BY_RESULT.includes(campaign.paymentMode)
    ? MONTH_CEILING_PERCENT
    : DAY_CEILING_PERCENT;
  const ceilingPercent = { day, month: MONTH_CEILING_PERCENT };
  return { id, period: 'daily', micros: amountMicros, ceilingPercent };
}

function whyReadOnly({ status, advertisingChannelType }: Row['campaign']): string | undefined {
  if (status === 'removed') return 'The campaign was removed, and on Google Ads that is permanent.';
  if (advertisingChannelType !== 'VIDEO') return undefined;
  return "Google's API cannot change video campaigns. A person must do it in Google Ads.";
}

/** Google would store such a bid, answer 200, and ignore it. */
function whyBidsAreIgnored(strategy: string, isPortfolio: boolean): string | undefined {
  if (strategy === 'MANUAL_CPC') return undefined;
  const fact = `The campaign bids by ${strategy}, which ignores manual bids.`;
  const kind = STRATEGY_BIDS[strategy]?.kind;
  if (kind) {
    const amount = kind === 'target_cpa' ? 'target CPA' : 'click cap';
    return `${fact} Change its ${amount}, with one bid that names no group or keyword, or its budget.`;
  }
  const owner = isPortfolio ? 'portfolio, which other campaigns may share,' : 'strategy';
  return `${fact} Change its budget instead, or have a person change the ${owner} in Google Ads.`;
}

function whyNotServing({
  primaryStatus,
  primaryStatusReasons,
}: Row['campaign']): string | undefined {
  if (!NOT_SERVING.includes(primaryStatus)) return undefined;
  const reasons = primaryStatusReasons.length > 0 ? primaryStatusReasons : [primaryStatus];
  return reasons.join(', ').replaceAll('_', ' ').toLowerCase();
}

function toCampaign(row: Row): Campaign {
  const { campaign } = row;
  const { id, name, biddingStrategyType, biddingStrategy: portfolio } = campaign;
  const strategy = portfolio ? `${biddingStrategyType} (portfolio)` : biddingStrategyType;
  const readOnly = whyReadOnly(campaign);
  const hasEnded = campaign.servingStatus === 'ENDED' || campaign.primaryStatus === 'ENDED';
  const status = campaign.status === 'active' && hasEnded ? 'ended' : campaign.status;
  const steering = readOnly ? undefined : STRATEGY_BIDS[strategy];
  const isSearch = campaign.advertisingChannelType === 'SEARCH';
  const hasQueries = SERVES_ON_SEARCHES.includes(campaign.advertisingChannelType);
  return {
    id,
    name,
    status,
    notServingBecause: status === 'active' ? whyNotServing(campaign) : undefined,
    strategy,
    strategyBid: steering && {
      kind: steering.kind,
      micros: campaign[steering.message]?.[steering.field] ?? 0n,
    },
    budget: budgetOf(row),
    restrictions: {
      pause: readOnly,
      resume: readOnly ?? (hasEnded ? ENDED : undefined),
      archive: readOnly ?? NO_ARCHIVE,
      budget: readOnly,
      bids: readOnly ?? whyBidsAreIgnored(strategy, Boolean(portfolio)),
      create_ad: readOnly ?? (isSearch ? undefined : SEARCH_ONLY),
      negatives: readOnly ?? (hasQueries ? undefined : NO_QUERIES),
    },
  };
}

export const CAMPAIGNS: Search<Campaign> = {
  from: 'campaign',
  fields: [
    'campaign.id',
    'campaign.name',
    'campaign.status',
    'campaign.serving_status',
    'campaign.primary_status',
    'campaign.primary_status_reasons',
    'campaign.advertising_channel_type',
    'campaign.payment_mode',
    'campaign.bidding_strategy_type',
    'campaign.bidding_strategy',
    'campaign.maximize_conversions.target_cpa_micros',
    'campaign.target_cpa.target_cpa_micros',
    'campaign.target_spend.cpc_bid_ceiling_micros',
    'campaign_budget.id',
    'campaign_budget.period',
    'campaign_budget.amount_micros',
    'campaign_budget.total_amount_micros',
  ],
  row: rowSchema.transform(toCampaign),
};
