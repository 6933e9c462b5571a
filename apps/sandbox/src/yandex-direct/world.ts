import type { TrafficProfile } from '../traffic.js';

export const PLATFORM = 'yandex_direct';
export const AUTOTARGETING = '---autotargeting';

export type Review = 'DRAFT' | 'MODERATION' | 'ACCEPTED' | 'REJECTED';

/** A strategy's settings, under Yandex's own names. */
export interface Block {
  WeeklySpendLimit?: bigint | null;
  CustomPeriodBudget?: {
    SpendLimit: bigint;
    StartDate: string;
    EndDate: string;
    AutoContinue: 'YES' | 'NO';
  } | null;
  BidCeiling?: bigint | null;
  AverageCpc?: bigint;
  AverageCpa?: bigint;
  Cpa?: bigint;
  GoalId?: bigint;
}

export interface Side {
  readonly type: string;
  readonly block: Block;
}

export interface Strategy {
  readonly Search: Side;
  readonly Network: Side;
}

export interface Keyword {
  readonly id: bigint;
  readonly text: string;
  readonly traffic?: TrafficProfile;
  isSuspended: boolean;
  searchBid: bigint;
  networkBid: bigint;
  /** Only autotargeting has it. */
  bidIsAuto?: boolean;
}

export interface Ad {
  readonly id: bigint;
  readonly type: 'TEXT_AD' | 'RESPONSIVE_AD';
  readonly titles: readonly string[];
  readonly texts: readonly string[];
  readonly href: string;
  isSuspended: boolean;
  review: Review;
}

export interface Negative {
  readonly text: string;
  readonly sinceDay: number;
}

export interface Group {
  readonly id: bigint;
  readonly name: string;
  readonly keywords: readonly Keyword[];
  readonly ads: Ad[];
  negatives?: readonly Negative[];
}

export interface Campaign {
  readonly id: bigint;
  readonly name: string;
  readonly type: 'UNIFIED_CAMPAIGN' | 'TEXT_CAMPAIGN' | 'CPM_BANNER_CAMPAIGN';
  /** Made in Campaign Wizard: it is in reports, and in no listing. */
  readonly isWizard?: boolean;
  readonly review: Review;
  readonly hasEnded?: boolean;
  readonly portfolioId?: bigint;
  readonly tracksConversions: boolean;
  /** Absent under a shared account. */
  readonly funds?: bigint;
  readonly groups: readonly Group[];
  negatives?: readonly Negative[];
  strategy: Strategy;
  stop?: 'SUSPENDED' | 'ARCHIVED';
}

export interface Client {
  readonly id: bigint;
  readonly login: string;
  readonly name: string;
  readonly isArchived?: boolean;
  /** In whole roubles, as Live 4 gives it. Absent where each campaign holds its own money. */
  sharedBalance?: string;
  readonly campaigns: readonly Campaign[];
}

/** All that one Yandex user can reach. */
export interface World {
  /** Absent for an agency. An advertiser only represents the other clients, and may only read them. */
  readonly own?: Client;
  readonly clients: readonly Client[];
  lastAdId: bigint;
}

/** In roubles, the only currency of the sandbox's accounts. */
export const LIMITS = {
  MinimumBid: 300_000n,
  MaximumBid: 25_000_000_000n,
  BidIncrement: 100_000n,
  MinimumWeeklySpendLimit: 300_000_000n,
  MaxAutobudget: 300_000_000_000_000n,
  MinDailyBudgetForPeriod: 300_000_000n,
  MinimumAverageCPA: 900_000n,
} as const;

export function stateOf(campaign: Campaign): string {
  if (campaign.stop) return campaign.stop;
  if (campaign.hasEnded) return 'ENDED';
  return campaign.review === 'ACCEPTED' && campaign.funds !== 0n ? 'ON' : 'OFF';
}

export interface Placed<Item> {
  readonly campaign: Campaign;
  readonly group: Group;
  readonly item: Item;
}

export const groupsIn = (campaigns: readonly Campaign[]): Placed<Group>[] =>
  campaigns.flatMap((campaign) =>
    campaign.groups.map((group) => ({ campaign, group, item: group })),
  );

export const partsIn = <Item>(
  campaigns: readonly Campaign[],
  partsOf: (group: Group) => readonly Item[],
): Placed<Item>[] =>
  groupsIn(campaigns).flatMap(({ campaign, group }) =>
    partsOf(group).map((item) => ({ campaign, group, item })),
  );

export const listed = (clients: readonly Client[]): Campaign[] =>
  clients.flatMap(({ campaigns }) => campaigns).filter(({ isWizard }) => !isWizard);
