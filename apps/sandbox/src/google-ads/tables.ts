import {
  type Ad,
  BILLABLE_UNIT_MICROS,
  type Campaign,
  campaignsOn,
  type Customer,
  type Group,
  type Keyword,
  resourceName,
} from './world.js';

/** An int64 is a bigint here and a string on the wire. An unset field is undefined. */
export type Value = string | bigint | boolean | readonly unknown[] | undefined;
export type Row = Readonly<Record<string, Value>>;

interface Table {
  readonly fields: ReadonlySet<string>;
  rows(customer: Customer): Row[];
}

type Columns<Source> = Readonly<Record<string, (source: Source) => Value>>;
type AtCampaign = { readonly customer: Customer; readonly campaign: Campaign };
type AtGroup = AtCampaign & { readonly group: Group };

function table<Source>(sources: (customer: Customer) => Source[], columns: Columns<Source>): Table {
  const toRow = (source: Source): Row =>
    Object.fromEntries(Object.entries(columns).map(([field, read]) => [field, read(source)]));
  return {
    fields: new Set(Object.keys(columns)),
    rows: (customer) => sources(customer).map(toRow),
  };
}

const campaignsOf = (customer: Customer): AtCampaign[] =>
  customer.campaigns.map((campaign) => ({ customer, campaign }));

const groupsOf = (customer: Customer): AtGroup[] =>
  campaignsOf(customer).flatMap((at) => at.campaign.groups.map((group) => ({ ...at, group })));

const clientColumns: Columns<{ readonly customer: Customer; readonly client: Customer }> = {
  'customer_client.resource_name': ({ customer, client }) =>
    resourceName(customer, 'customerClients', client.id),
  'customer_client.id': ({ client }) => client.id,
  'customer_client.descriptive_name': ({ client }) => client.name,
  'customer_client.currency_code': ({ client }) => client.currency,
  'customer_client.time_zone': ({ client }) => client.timeZone,
  'customer_client.manager': ({ client }) => client.clients.length > 0,
  'customer_client.test_account': () => false,
  'customer_client.status': ({ client }) => client.status,
  'customer_client.level': ({ customer, client }) => (client === customer ? 0n : 1n),
};

const campaignColumns: Columns<AtCampaign> = {
  'campaign.resource_name': ({ customer, campaign }) =>
    resourceName(customer, 'campaigns', campaign.id),
  'campaign.id': ({ campaign }) => campaign.id,
  'campaign.name': ({ campaign }) => campaign.name,
  'campaign.status': ({ campaign }) => campaign.status,
  'campaign.primary_status': ({ campaign: { status } }) =>
    status === 'ENABLED' ? 'ELIGIBLE' : status,
  'campaign.advertising_channel_type': ({ campaign }) => campaign.channel,
  'campaign.payment_mode': ({ campaign }) => campaign.paymentMode,
  'campaign.bidding_strategy_type': ({ campaign }) => campaign.strategy,
  'campaign.bidding_strategy': ({ customer, campaign: { portfolioId } }) =>
    portfolioId && resourceName(customer, 'biddingStrategies', portfolioId),
};

const budgetColumns: Columns<AtCampaign> = {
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

const groupColumns: Columns<AtGroup> = {
  ...campaignColumns,
  'ad_group.resource_name': ({ customer, group }) => resourceName(customer, 'adGroups', group.id),
  'ad_group.id': ({ group }) => group.id,
  'ad_group.name': ({ group }) => group.name,
  'ad_group.status': () => 'ENABLED',
  'ad_group.type': () => 'SEARCH_STANDARD',
  'ad_group.cpc_bid_micros': ({ group }) => group.bidMicros,
};

const keywordColumns: Columns<AtGroup & { readonly keyword: Keyword }> = {
  ...groupColumns,
  'ad_group_criterion.resource_name': ({ customer, group, keyword }) =>
    resourceName(customer, 'adGroupCriteria', group.id, keyword.id),
  'ad_group_criterion.criterion_id': ({ keyword }) => keyword.id,
  'ad_group_criterion.type': () => 'KEYWORD',
  'ad_group_criterion.status': () => 'ENABLED',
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

const adColumns: Columns<AtGroup & { readonly ad: Ad }> = {
  ...groupColumns,
  'ad_group_ad.resource_name': ({ customer, group, ad }) =>
    resourceName(customer, 'adGroupAds', group.id, ad.id),
  'ad_group_ad.status': () => 'ENABLED',
  'ad_group_ad.ad.id': ({ ad }) => ad.id,
  'ad_group_ad.ad.type': () => 'RESPONSIVE_SEARCH_AD',
  'ad_group_ad.ad.final_urls': ({ ad }) => [ad.finalUrl],
  'ad_group_ad.ad.responsive_search_ad.headlines': ({ ad }) =>
    ad.headlines.map((text) => ({ text })),
  'ad_group_ad.ad.responsive_search_ad.descriptions': ({ ad }) =>
    ad.descriptions.map((text) => ({ text })),
  'ad_group_ad.policy_summary.approval_status': () => 'APPROVED',
  'ad_group_ad.policy_summary.review_status': () => 'REVIEWED',
};

const currencyColumns: Columns<[code: string, unitMicros: bigint]> = {
  'currency_constant.resource_name': ([code]) => `currencyConstants/${code}`,
  'currency_constant.code': ([code]) => code,
  'currency_constant.billable_unit_micros': ([, unitMicros]) => unitMicros,
};

/** What each `FROM` resource offers, its attributed resources included. */
export const TABLES: ReadonlyMap<string, Table> = new Map(
  Object.entries({
    customer_client: table(
      (customer) => [customer, ...customer.clients].map((client) => ({ customer, client })),
      clientColumns,
    ),
    campaign: table(campaignsOf, { ...campaignColumns, ...budgetColumns }),
    ad_group: table(groupsOf, groupColumns),
    ad_group_criterion: table(
      (customer) =>
        groupsOf(customer).flatMap((at) =>
          at.group.keywords.map((keyword) => ({ ...at, keyword })),
        ),
      keywordColumns,
    ),
    ad_group_ad: table(
      (customer) => groupsOf(customer).flatMap((at) => at.group.ads.map((ad) => ({ ...at, ad }))),
      adColumns,
    ),
    currency_constant: table(() => Object.entries(BILLABLE_UNIT_MICROS), currencyColumns),
  }),
);
