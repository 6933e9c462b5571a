import type { EventDraft } from '#libs/kernel';
import type { BillingCurrency } from './prices.rules.js';

export const POSTING_KINDS = ['credit', 'reserve', 'capture', 'release', 'reverse'] as const;

/**
 * One movement of money. Any event may carry one as `data.posting`, so the work and its fee are the
 * same fact and cannot be recorded apart.
 */
export interface Posting {
  readonly kind: (typeof POSTING_KINDS)[number];
  /** Positive, as a decimal string. */
  readonly micros: string;
  /** Ties a capture or a release to its reserve. It is the id of the call. */
  readonly reservationId?: string;
  /** On a capture or a release of only a part, such as one item of a plan: what stays reserved. */
  readonly leavesMicros?: string;
  /** On the capture of such a part: what it counts under in usage, in place of the whole call. */
  readonly chargedTo?: { readonly tool: string; readonly clientId: string };
  /** On a reserve by a key that has a daily fee cap. */
  readonly cappedKeyId?: string;
}

export type LedgerEvent =
  | EventDraft<'LedgerOpened', { currency: BillingCurrency }>
  | EventDraft<'CreditGranted' | 'CreditReversed', { note: string; posting: Posting }>
  | EventDraft<'LowBalanceThresholdSet', { thresholdMicros: string }>
  | EventDraft<
      'BalanceLow',
      { availableMicros: string; thresholdMicros: string; currency: BillingCurrency }
    >;

export const postingOf = ({ data }: EventDraft): Posting | undefined =>
  (data as { posting?: Posting }).posting;
