export const STATUSES = [
  'active',
  'paused',
  'draft',
  'ended',
  'archived',
  'removed',
  'unknown',
] as const;
export const PERIODS = ['daily', 'weekly', 'lifetime'] as const;
export const ACTIONS = [
  'pause',
  'resume',
  'archive',
  'budget',
  'bids',
  'create_ad',
  'negatives',
] as const;

/** `archived` can be undone and `removed` cannot. `unknown` is a status newer than the adapter. */
export type Status = (typeof STATUSES)[number];
export type Period = (typeof PERIODS)[number];
export type Action = (typeof ACTIONS)[number];

/** Platform ids are strings, since some do not fit a JavaScript number. */
export interface Named {
  readonly id: string;
  readonly name: string;
}

export interface Budget {
  /** Names the amount within the account. Campaigns that share a budget share its id. */
  readonly id: string;
  readonly period: Period;
  readonly micros: bigint;
  /** The most the platform may bill in one day and in one month, in percent of `micros`. */
  readonly ceilingPercent: { readonly day: bigint; readonly month: bigint };
  /** Any change of the amount restarts the week's spend count. */
  readonly restartsWeek?: boolean;
}

export interface Campaign extends Named {
  readonly status: Status;
  /** Why it is not serving though it is active, where the platform says. */
  readonly notServingBecause?: string;
  /** Null where there is none, or where each group holds its own. */
  readonly budget: Budget | null;
  /** The bidding strategy, in the platform's own words. */
  readonly strategy: string;
  /** The amount that steers an automatic strategy, where it can be changed. Zero means no cap. */
  readonly strategyBid?: {
    readonly kind: 'target_cpa' | 'click_cap' | 'price_cap';
    readonly micros: bigint;
  };
  /**
   * What the platform cannot do to this campaign, with the reason and what would work. `bids` means
   * those of its groups and keywords, and `budget` its own and its groups'.
   */
  readonly restrictions: Readonly<Partial<Record<Action, string>>>;
}

export interface CampaignDetail extends Campaign {
  /** The other campaigns that spend from the same budget. */
  readonly sharesBudgetWith: readonly Named[];
}

/** A price per click, or on some platforms a cap on automatic bidding. */
export interface Bid {
  /** Zero where the group or keyword has none of its own. */
  readonly ownMicros: bigint;
  /** The bid in force. Zero where it is not known. */
  readonly effectiveMicros: bigint;
  readonly source: 'keyword' | 'group' | 'strategy';
}

export interface Group extends Named {
  readonly status: Status;
  readonly budget: Budget | null;
  /** Null on a platform whose groups take no bid. */
  readonly bid: Bid | null;
}

export interface Keyword {
  /** Unique only within its group. */
  readonly id: string;
  readonly groupId: string;
  readonly text: string;
  readonly matchType: string;
  readonly status: Status;
  readonly bid: Bid;
}

export interface Ad {
  readonly id: string;
  readonly groupId: string;
  readonly status: Status;
  readonly headlines: readonly string[];
  readonly descriptions: readonly string[];
  readonly urls: readonly string[];
  /** The outcome of the platform's review, in its own words. */
  readonly review: string;
}
