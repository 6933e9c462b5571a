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
  /** Google reports "no bid of its own" both as an absent field and as zero. */
  bidMicros?: bigint;
}

export interface Ad {
  readonly id: bigint;
  readonly finalUrl: string;
  readonly headlines: readonly string[];
  readonly descriptions: readonly string[];
}

export interface Group {
  readonly id: bigint;
  readonly name: string;
  readonly keywords: readonly Keyword[];
  readonly ads: readonly Ad[];
  bidMicros: bigint;
}

export interface Campaign {
  readonly id: bigint;
  readonly name: string;
  readonly channel: 'SEARCH' | 'DISPLAY' | 'VIDEO' | 'PERFORMANCE_MAX';
  readonly strategy: string;
  readonly portfolioId?: bigint;
  readonly paymentMode: 'CLICKS' | 'CONVERSIONS';
  readonly budget: Budget;
  readonly groups: readonly Group[];
  status: Status;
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
}

/** All that one Google user can reach. */
export interface World {
  readonly customers: readonly Customer[];
  /** The accounts that the user belongs to without going through a manager. */
  readonly direct: readonly Customer[];
}

export const BILLABLE_UNIT_MICROS = { USD: 10_000n, EUR: 10_000n, JPY: 1_000_000n } as const;

export type Currency = keyof typeof BILLABLE_UNIT_MICROS;

export const resourceName = (customer: Customer, collection: string, ...ids: bigint[]): string =>
  `customers/${customer.id}/${collection}/${ids.join('~')}`;

export const campaignsOn = (customer: Customer, budget: Budget): Campaign[] =>
  customer.campaigns.filter(
    (campaign) => campaign.budget === budget && campaign.status !== 'REMOVED',
  );
