import type { TrafficProfile } from '../traffic.js';

export type Status = 'ENABLED' | 'PAUSED' | 'REMOVED';

export interface Budget {
  readonly id: bigint;
  readonly period: 'DAILY' | 'CUSTOM_PERIOD';
  readonly explicitlyShared: boolean;
  micros: bigint;
}

export interface Keyword {
  readonly id: bigint;
  readonly text: string;
  readonly matchType: 'EXACT' | 'PHRASE' | 'BROAD';
  readonly negative: boolean;
  /** The day on which a negative one was added. */
  readonly sinceDay?: number;
  /** Google reports "no bid of its own" both as an absent field and as zero. */
  bidMicros?: bigint;
  status: Status;
  readonly traffic?: TrafficProfile;
}

export interface Ad {
  readonly id: bigint;
  readonly finalUrls: readonly string[];
  readonly headlines: readonly string[];
  readonly descriptions: readonly string[];
  readonly isReviewed: boolean;
  status: Status;
}

export interface Group {
  readonly id: bigint;
  readonly name: string;
  readonly keywords: Keyword[];
  readonly ads: Ad[];
  readonly targetCpaMicros?: bigint;
  bidMicros: bigint;
  status: Status;
}

export interface Campaign {
  readonly id: bigint;
  name: string;
  readonly channel: 'SEARCH' | 'DISPLAY' | 'VIDEO' | 'PERFORMANCE_MAX';
  strategy: string;
  portfolioId?: bigint;
  /** The strategy's target CPA or click cap. */
  strategyMicros?: bigint;
  readonly paymentMode: 'CLICKS' | 'CONVERSIONS';
  readonly budget: Budget;
  readonly groups: readonly Group[];
  readonly negatives: Keyword[];
  /** What does not come from keywords. */
  readonly traffic?: TrafficProfile;
  /** How many days it has had no traffic. */
  readonly idleDays?: number;
  readonly hasEnded?: boolean;
  status: Status;
}

export interface ConversionAction {
  readonly id: bigint;
  readonly name: string;
  /** Only a primary action counts in `metrics.conversions`. */
  readonly isPrimary: boolean;
}

export interface Customer {
  readonly id: bigint;
  readonly name: string;
  readonly currency: Currency;
  readonly timeZone: string;
  readonly status: 'ENABLED' | 'CANCELED';
  /** Only a manager has clients. */
  readonly clients: readonly Customer[];
  readonly campaigns: readonly Campaign[];
  /** None where the account tracks no conversions. */
  readonly conversionActions: readonly ConversionAction[];
  /** Only an account on monthly invoicing has one. */
  spendingLimit?: { readonly limitMicros: bigint; readonly servedMicros: bigint };
  /** Shared by the whole world. */
  readonly ids: { last: bigint };
}

/** All that one Google user can reach. */
export interface World {
  readonly customers: readonly Customer[];
  /** The accounts that the user belongs to without going through a manager. */
  readonly direct: readonly Customer[];
}

export const BILLABLE_UNIT_MICROS = { USD: 10_000n, EUR: 10_000n, JPY: 1_000_000n } as const;

export type Currency = keyof typeof BILLABLE_UNIT_MICROS;

/** Where a campaign keeps the amount that steers each strategy. */
export const STRATEGY_FIELDS = {
  MAXIMIZE_CONVERSIONS: 'maximize_conversions.target_cpa_micros',
  TARGET_CPA: 'target_cpa.target_cpa_micros',
  TARGET_SPEND: 'target_spend.cpc_bid_ceiling_micros',
} as const;

export const camelCase = (name: string): string =>
  name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

export const resourceName = (customer: Customer, collection: string, ...ids: bigint[]): string =>
  `customers/${customer.id}/${collection}/${ids.join('~')}`;

export const campaignsOn = (customer: Customer, budget: Budget): Campaign[] =>
  customer.campaigns.filter(
    (campaign) => campaign.budget === budget && campaign.status !== 'REMOVED',
  );

export type AtCampaign = { readonly customer: Customer; readonly campaign: Campaign };
export type AtGroup = AtCampaign & { readonly group: Group };
export type AtKeyword = AtGroup & { readonly keyword: Keyword };
export type AtAd = AtGroup & { readonly ad: Ad };

export const campaignsOf = (customer: Customer): AtCampaign[] =>
  customer.campaigns.map((campaign) => ({ customer, campaign }));

export const groupsOf = (customer: Customer): AtGroup[] =>
  campaignsOf(customer).flatMap((at) => at.campaign.groups.map((group) => ({ ...at, group })));

export const keywordsOf = (customer: Customer): AtKeyword[] =>
  groupsOf(customer).flatMap((at) => at.group.keywords.map((keyword) => ({ ...at, keyword })));

export const adsOf = (customer: Customer): AtAd[] =>
  groupsOf(customer).flatMap((at) => at.group.ads.map((ad) => ({ ...at, ad })));

export type AtNegative = AtCampaign & { readonly keyword: Keyword };

export const negativesOf = (customer: Customer): AtNegative[] =>
  campaignsOf(customer).flatMap((at) =>
    at.campaign.negatives.map((keyword) => ({ ...at, keyword })),
  );
