import type { TrafficProfile } from '../traffic.js';
import {
  adColumns,
  budgetColumns,
  campaignColumns,
  type Columns,
  groupColumns,
  keywordColumns,
  negativeColumns,
  type Value,
} from './columns.js';
import { type Term, termsIn } from './negatives.js';
import {
  adsOf,
  type AtCampaign,
  BILLABLE_UNIT_MICROS,
  campaignsOf,
  type ConversionAction,
  type Customer,
  type Group,
  groupsOf,
  keywordsOf,
  negativesOf,
  resourceName,
} from './world.js';

export interface Row {
  read(field: string): Value;
  /** What its metrics are the sum of. */
  readonly traffic?: {
    readonly profiles: readonly TrafficProfile[];
    readonly idleDays?: number;
    readonly blockedFrom?: number;
  };
}

export interface Table {
  readonly fields: ReadonlySet<string>;
  readonly hasMetrics: boolean;
  rows(customer: Customer): Row[];
}

type Served = { readonly traffic?: TrafficProfile };

function table<Source>(
  sources: (customer: Customer) => Source[],
  columns: Columns<Source>,
  trafficOf?: (source: Source) => Row['traffic'],
): Table {
  return {
    fields: new Set(Object.keys(columns)),
    hasMetrics: trafficOf !== undefined,
    rows: (customer) =>
      sources(customer).map((source) => ({
        read: (field) => columns[field]?.(source),
        traffic: trafficOf?.(source),
      })),
  };
}

const trafficIn = ({ campaign }: AtCampaign, parts: readonly Served[]): Row['traffic'] => ({
  profiles: parts.flatMap(({ traffic }) => traffic ?? []),
  idleDays: campaign.idleDays,
});

/** `view` is such as `search_term_view`. */
function termTable<At extends AtCampaign>(
  view: string,
  places: (customer: Customer) => (At & { readonly group?: Group })[],
  columns: Columns<At>,
): Table {
  return table<At & { readonly term: Term }>(
    (customer) =>
      places(customer).flatMap((at) => termsIn(at, at.group).map((term) => ({ ...at, term }))),
    { ...columns, [`${view}.search_term`]: ({ term }) => term.query },
    (at) => ({
      profiles: [at.term.traffic],
      idleDays: at.campaign.idleDays,
      blockedFrom: at.term.blockedFrom,
    }),
  );
}

const performanceMaxOf = (customer: Customer): AtCampaign[] =>
  campaignsOf(customer).filter(({ campaign }) => campaign.channel === 'PERFORMANCE_MAX');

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

const customerColumns: Columns<Customer> = {
  'customer.resource_name': ({ id }) => `customers/${id}`,
  'customer.conversion_tracking_setting.conversion_tracking_status': ({ conversionActions }) =>
    conversionActions.length > 0 ? 'CONVERSION_TRACKING_MANAGED_BY_SELF' : 'NOT_CONVERSION_TRACKED',
};

const actionColumns: Columns<{ readonly customer: Customer; readonly action: ConversionAction }> = {
  'conversion_action.resource_name': ({ customer, action }) =>
    resourceName(customer, 'conversionActions', action.id),
  'conversion_action.id': ({ action }) => action.id,
  'conversion_action.name': ({ action }) => action.name,
};

const accountBudgetColumns: Columns<Customer> = {
  'account_budget.resource_name': (customer) => resourceName(customer, 'accountBudgets', 1n),
  'account_budget.status': () => 'APPROVED',
  'account_budget.approved_start_date_time': () => '2020-01-01 00:00:00',
  'account_budget.approved_end_date_time': () => undefined,
  'account_budget.adjusted_spending_limit_type': () => undefined,
  'account_budget.adjusted_spending_limit_micros': ({ spendingLimit }) =>
    spendingLimit?.limitMicros,
  'account_budget.amount_served_micros': ({ spendingLimit }) => spendingLimit?.servedMicros,
};

const currencyColumns: Columns<[code: string, unitMicros: bigint]> = {
  'currency_constant.resource_name': ([code]) => `currencyConstants/${code}`,
  'currency_constant.code': ([code]) => code,
  'currency_constant.billable_unit_micros': ([, unitMicros]) => unitMicros,
};

/** What each `FROM` resource offers, its attributed resources included. */
export const TABLES: ReadonlyMap<string, Table> = new Map(
  Object.entries({
    customer: table((customer) => [customer], customerColumns),
    customer_client: table(
      (customer) => [customer, ...customer.clients].map((client) => ({ customer, client })),
      clientColumns,
    ),
    conversion_action: table(
      (customer) => customer.conversionActions.map((action) => ({ customer, action })),
      actionColumns,
    ),
    account_budget: table(
      (customer) => (customer.spendingLimit ? [customer] : []),
      accountBudgetColumns,
    ),
    campaign: table(campaignsOf, { ...campaignColumns, ...budgetColumns }, (at) =>
      trafficIn(at, [at.campaign, ...at.campaign.groups.flatMap(({ keywords }) => keywords)]),
    ),
    ad_group: table(groupsOf, groupColumns, (at) => trafficIn(at, at.group.keywords)),
    ad_group_criterion: table(keywordsOf, keywordColumns),
    keyword_view: table(
      keywordsOf,
      {
        ...keywordColumns,
        'keyword_view.resource_name': ({ customer, group, keyword }) =>
          resourceName(customer, 'keywordViews', group.id, keyword.id),
      },
      (at) => trafficIn(at, [at.keyword]),
    ),
    campaign_criterion: table(negativesOf, negativeColumns),
    search_term_view: termTable('search_term_view', groupsOf, groupColumns),
    campaign_search_term_view: termTable(
      'campaign_search_term_view',
      performanceMaxOf,
      campaignColumns,
    ),
    ad_group_ad: table(adsOf, adColumns),
    currency_constant: table(() => Object.entries(BILLABLE_UNIT_MICROS), currencyColumns),
  }),
);
