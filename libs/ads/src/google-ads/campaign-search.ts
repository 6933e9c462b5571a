import { z } from 'zod';
import type { Budget, Campaign } from '../port/campaign.js';
import type { Search } from './api.js';
import { enumField, idField, int64Field, statusField, textField } from './wire.js';

// A daily budget is an average: a day can bill twice as much, and a month 30.4 times.
const DAY_CEILING_PERCENT = 200n;
const MONTH_CEILING_PERCENT = 3_040n;
const PAID_BY_RESULT = ['CONVERSIONS', 'CONVERSION_VALUE', 'GUEST_STAY'];

export const NO_ARCHIVE =
  'Google Ads has no archive, only permanent removal, which Countersign never sends. Pause the campaign instead.';

const rowSchema = z.object({
  campaign: z.object({
    id: idField,
    name: textField,
    status: statusField,
    advertisingChannelType: enumField,
    paymentMode: enumField,
    biddingStrategyType: enumField,
    biddingStrategy: z.string().optional(),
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

function toCampaign(row: Row): Campaign {
  const { id, name, status, biddingStrategyType, biddingStrategy: portfolio } = row.campaign;
  const strategy = portfolio ? `${biddingStrategyType} (portfolio)` : biddingStrategyType;
  const readOnly = whyReadOnly(row.campaign);
  // Google would store such a bid, answer 200, and ignore it.
  const bidsIgnored =
    strategy === 'MANUAL_CPC'
      ? undefined
      : `The campaign bids by ${strategy}, which ignores manual bids. Change its budget instead.`;
  return {
    id,
    name,
    status,
    strategy,
    budget: budgetOf(row),
    restrictions: {
      pause: readOnly,
      resume: readOnly,
      archive: readOnly ?? NO_ARCHIVE,
      budget: readOnly,
      bids: readOnly ?? bidsIgnored,
    },
  };
}

export const CAMPAIGNS: Search<Campaign> = {
  from: 'campaign',
  fields: [
    'campaign.id',
    'campaign.name',
    'campaign.status',
    'campaign.advertising_channel_type',
    'campaign.payment_mode',
    'campaign.bidding_strategy_type',
    'campaign.bidding_strategy',
    'campaign_budget.id',
    'campaign_budget.period',
    'campaign_budget.amount_micros',
    'campaign_budget.total_amount_micros',
  ],
  row: rowSchema.transform(toCampaign),
};
