import {
  type AtAd,
  type AtCampaign,
  type AtGroup,
  type AtKeyword,
  type AtNegative,
  type Campaign,
  campaignsOn,
  resourceName,
  STRATEGY_FIELDS,
} from './world.js';

/** An int64 is a bigint here and a string on the wire. An unset field is undefined. */
export type Value = string | bigint | boolean | readonly unknown[] | undefined;
export type Columns<Source> = Readonly<Record<string, (source: Source) => Value>>;

function deliveryOf(campaign: Campaign): { status: string; reasons?: string[] } {
  const { status, hasEnded, channel, groups } = campaign;
  if (status !== 'ENABLED') return { status, reasons: [`CAMPAIGN_${status}`] };
  if (hasEnded) return { status: 'ENDED', reasons: ['CAMPAIGN_ENDED'] };
  if (channel === 'SEARCH' && !groups.some((group) => group.status === 'ENABLED')) {
    const reason = groups.length > 0 ? 'AD_GROUPS_PAUSED' : 'NO_AD_GROUPS';
    return { status: 'NOT_ELIGIBLE', reasons: [reason] };
  }
  return { status: 'ELIGIBLE' };
}

const strategyColumns: Columns<AtCampaign> = Object.fromEntries(
  Object.entries(STRATEGY_FIELDS).map(([strategy, field]) => [
    `campaign.${field}`,
    ({ campaign }) => (campaign.strategy === strategy ? campaign.strategyMicros : undefined),
  ]),
);

export const campaignColumns: Columns<AtCampaign> = {
  'campaign.resource_name': ({ customer, campaign }) =>
    resourceName(customer, 'campaigns', campaign.id),
  'campaign.id': ({ campaign }) => campaign.id,
  'campaign.name': ({ campaign }) => campaign.name,
  'campaign.status': ({ campaign }) => campaign.status,
  'campaign.primary_status': ({ campaign }) => deliveryOf(campaign).status,
  'campaign.primary_status_reasons': ({ campaign }) => deliveryOf(campaign).reasons,
  'campaign.serving_status': ({ campaign }) => (campaign.hasEnded ? 'ENDED' : 'SERVING'),
  'campaign.advertising_channel_type': ({ campaign }) => campaign.channel,
  'campaign.payment_mode': ({ campaign }) => campaign.paymentMode,
  'campaign.bidding_strategy_type': ({ campaign }) => campaign.strategy,
  'campaign.bidding_strategy': ({ customer, campaign: { portfolioId } }) =>
    portfolioId && resourceName(customer, 'biddingStrategies', portfolioId),
  ...strategyColumns,
};

export const budgetColumns: Columns<AtCampaign> = {
  'campaign_budget.resource_name': ({ customer, campaign }) =>
    resourceName(customer, 'campaignBudgets', campaign.budget.id),
  'campaign_budget.id': ({ campaign }) => campaign.budget.id,
  'campaign_budget.period': ({ campaign }) => campaign.budget.period,
  'campaign_budget.amount_micros': ({ campaign: { budget } }) =>
    budget.period === 'DAILY' ? budget.micros : 0n,
  'campaign_budget.total_amount_micros': ({ campaign: { budget } }) =>
    budget.period === 'DAILY' ? undefined : budget.micros,
  'campaign_budget.explicitly_shared': ({ campaign }) => campaign.budget.explicitlyShared,
  'campaign_budget.reference_count': ({ customer, campaign }) =>
    BigInt(campaignsOn(customer, campaign.budget).length),
};

export const groupColumns: Columns<AtGroup> = {
  ...campaignColumns,
  'ad_group.resource_name': ({ customer, group }) => resourceName(customer, 'adGroups', group.id),
  'ad_group.id': ({ group }) => group.id,
  'ad_group.name': ({ group }) => group.name,
  'ad_group.status': ({ group }) => group.status,
  'ad_group.type': () => 'SEARCH_STANDARD',
  'ad_group.cpc_bid_micros': ({ group }) => group.bidMicros,
  'ad_group.target_cpa_micros': ({ group }) => group.targetCpaMicros ?? 0n,
};

export const keywordColumns: Columns<AtKeyword> = {
  ...groupColumns,
  'ad_group_criterion.resource_name': ({ customer, group, keyword }) =>
    resourceName(customer, 'adGroupCriteria', group.id, keyword.id),
  'ad_group_criterion.criterion_id': ({ keyword }) => keyword.id,
  'ad_group_criterion.type': () => 'KEYWORD',
  'ad_group_criterion.status': ({ keyword }) => keyword.status,
  'ad_group_criterion.negative': ({ keyword }) => keyword.negative,
  'ad_group_criterion.keyword.text': ({ keyword }) => keyword.text,
  'ad_group_criterion.keyword.match_type': ({ keyword }) => keyword.matchType,
  'ad_group_criterion.cpc_bid_micros': ({ keyword }) => keyword.bidMicros,
  'ad_group_criterion.effective_cpc_bid_micros': ({ group, keyword }) =>
    keyword.negative ? undefined : keyword.bidMicros || group.bidMicros,
  'ad_group_criterion.effective_cpc_bid_source': ({ campaign, keyword }) => {
    if (keyword.negative) return undefined;
    if (campaign.strategy !== 'MANUAL_CPC') return 'CAMPAIGN_BIDDING_STRATEGY';
    return keyword.bidMicros ? 'AD_GROUP_CRITERION' : 'AD_GROUP';
  },
};

export const negativeColumns: Columns<AtNegative> = {
  ...campaignColumns,
  'campaign_criterion.resource_name': ({ customer, campaign, keyword }) =>
    resourceName(customer, 'campaignCriteria', campaign.id, keyword.id),
  'campaign_criterion.type': () => 'KEYWORD',
  'campaign_criterion.status': ({ keyword }) => keyword.status,
  'campaign_criterion.negative': ({ keyword }) => keyword.negative,
  'campaign_criterion.keyword.text': ({ keyword }) => keyword.text,
  'campaign_criterion.keyword.match_type': ({ keyword }) => keyword.matchType,
};

export const adColumns: Columns<AtAd> = {
  ...groupColumns,
  'ad_group_ad.resource_name': ({ customer, group, ad }) =>
    resourceName(customer, 'adGroupAds', group.id, ad.id),
  'ad_group_ad.status': ({ ad }) => ad.status,
  'ad_group_ad.ad.id': ({ ad }) => ad.id,
  'ad_group_ad.ad.type': () => 'RESPONSIVE_SEARCH_AD',
  'ad_group_ad.ad.final_urls': ({ ad }) => ad.finalUrls,
  'ad_group_ad.ad.responsive_search_ad.headlines': ({ ad }) =>
    ad.headlines.map((text) => ({ text })),
  'ad_group_ad.ad.responsive_search_ad.descriptions': ({ ad }) =>
    ad.descriptions.map((text) => ({ text })),
  'ad_group_ad.policy_summary.approval_status': ({ ad }) =>
    ad.isReviewed ? 'APPROVED' : 'UNKNOWN',
  'ad_group_ad.policy_summary.review_status': ({ ad }) =>
    ad.isReviewed ? 'REVIEWED' : 'REVIEW_IN_PROGRESS',
};
