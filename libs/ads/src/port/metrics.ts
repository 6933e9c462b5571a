/** At `term`, a row is one search query over the whole range, dated with its first day. */
export type MetricsLevel = 'campaign' | 'group' | 'keyword' | 'term';

export interface MetricsQuery {
  readonly level: MetricsLevel;
  /** Days in the account's time zone, as YYYY-MM-DD. Both are included. */
  readonly from: string;
  readonly to: string;
  /** Without it, every campaign, archived and removed ones too. */
  readonly campaignIds?: readonly string[];
  /** Without it, the conversions that the platform counts by default. */
  readonly goalIds?: readonly string[];
  /** Conversions may be left out, where that saves a request. */
  readonly isSpendEnough?: boolean;
}

/** One day of one campaign, group or keyword. A day without activity may have no row. */
export interface MetricsRow {
  readonly date: string;
  /** It may be one that `listCampaigns` does not know. */
  readonly campaignId: string;
  readonly groupId?: string;
  readonly keywordId?: string;
  /** What a stranger searched for, and where the platform tells, the keyword that matched it. */
  readonly query?: string;
  readonly keyword?: string;
  readonly impressions: number;
  readonly clicks: number;
  readonly spendMicros: bigint;
  /** Null where the platform has no value, which is not zero. It may be a fraction. */
  readonly conversions: number | null;
  readonly revenueMicros: bigint | null;
}

export interface Metrics {
  readonly rows: readonly MetricsRow[];
  /** What the figures mean, each in a few words. */
  readonly basis: {
    readonly goals: string;
    readonly attribution: string;
    readonly vat: 'excluded' | 'included' | 'unknown';
  };
}

/** `spending_room` is what is left of an invoiced limit, not cash. A debt is negative. */
export type Funds =
  | { readonly kind: 'balance' | 'spending_room'; readonly micros: bigint }
  | { readonly kind: 'unavailable'; readonly reason: string };
