import type { EventDraft, Money, Sentence } from '#libs/kernel';

export interface WatchSettings {
  readonly enabled: boolean;
  /** Null for every account. */
  readonly clientIds: readonly string[] | null;
  /** How many times its usual a campaign must spend. */
  readonly spikeMultiple: number;
  /** Funds are low when they last fewer days than this. Zero leaves funds unwatched. */
  readonly fundsDays: number;
  /** The least overspend that is worth a message, where the default does not suit. */
  readonly minimums: readonly Money[];
}

export const FINDING_KINDS = ['spike', 'low_funds', 'unchecked'] as const;

/** The start of an episode, of which people are told once. */
export interface Finding {
  readonly kind: (typeof FINDING_KINDS)[number];
  readonly accountId: string;
  readonly accountName: string;
  /** The one that spiked, or whose pause would make the funds last. */
  readonly campaignId?: string;
  readonly campaignName?: string;
  /** In the account's time zone. */
  readonly date: string;
  readonly facts: readonly Sentence[];
  /** The approval that was requested with it. */
  readonly pauseId?: string;
}

export const CAUSES = ['reconnect', 'rate_limited', 'slow', 'unavailable'] as const;
export type Cause = (typeof CAUSES)[number];

/** Names an episode: an account has one of each kind at most, and a campaign one spike. */
export type Subject = Pick<Finding, 'kind' | 'accountId' | 'campaignId'>;

export type WatchEvent =
  | EventDraft<'WatchSet', WatchSettings>
  | EventDraft<'WatchCheckRequested'>
  | EventDraft<'WatchFound', Finding>
  | EventDraft<'WatchEpisodeEnded', Subject>
  | EventDraft<
      'WatchChecked',
      {
        readonly checked: number;
        /** Account ids. Left out when they are the same as at the last check. */
        readonly unchecked?: Partial<Record<Cause, readonly string[]>>;
      }
    >;
