import { smaller } from '#libs/kernel';
import type { Posting } from '#libs/ledger';
import type { TopUpEvent, TopUpStatus } from './top-up.events.js';
import { topUpStarted } from './top-up.rules.js';

/** Names a top-up here and at Stripe. */
export interface TopUpRef {
  readonly tenantId: string;
  readonly topUpId: string;
  readonly sessionId: string;
}

/** What the log says of a top-up. */
export interface Booked {
  readonly sessionId: string;
  readonly status: TopUpStatus;
  readonly micros: bigint;
  readonly refundedMicros: bigint;
  readonly disputedMicros: bigint;
}

interface Paid {
  readonly status: 'paid';
  readonly paymentId: string;
  /** Totals that are out now, in whatever steps they came and went. */
  readonly refundedMicros: bigint;
  readonly disputedMicros: bigint;
}

/** What Stripe says of it now. */
export type Payment = { readonly micros: bigint; readonly currency: string } & (
  Paid | { readonly status: Exclude<TopUpStatus, 'paid'> }
);

const REVERSALS = [
  { type: 'TopUpRefunded', total: 'refundedMicros', taken: 'Refund', back: 'Refund failed' },
  { type: 'TopUpDisputed', total: 'disputedMicros', taken: 'Dispute', back: 'Dispute won' },
] as const;

const postingFor = (micros: bigint): Posting =>
  micros > 0n
    ? { kind: 'credit', micros: String(micros) }
    : { kind: 'reverse', micros: String(-micros) };

/** Unlike a fee, a reversal may overdraw the balance: the money has already gone. */
function reversals(topUpId: string, booked: Booked, paid: Paid): TopUpEvent[] {
  // A payment can be both refunded and disputed. No more is taken back than it gave.
  const refundedMicros = smaller(paid.refundedMicros, booked.micros);
  const disputedMicros = smaller(paid.disputedMicros, booked.micros - refundedMicros);
  const wanted = { refundedMicros, disputedMicros };
  return REVERSALS.map((reversal) => ({
    ...reversal,
    change: booked[reversal.total] - wanted[reversal.total],
  }))
    .filter(({ change }) => change !== 0n)
    .toSorted((a, b) => Number(b.change - a.change))
    .map(({ type, total, taken, back, change }) => ({
      type,
      data: {
        topUpId,
        totalMicros: String(wanted[total]),
        note: `${change > 0n ? back : taken}: ${paid.paymentId}`,
        posting: postingFor(change),
      },
    }));
}

function progress(topUpId: string, booked: Booked, payment: Payment | undefined): TopUpEvent[] {
  if (payment?.status === 'paid') {
    const { paymentId } = payment;
    const credit = { note: `Top-up: ${paymentId}`, posting: postingFor(booked.micros) };
    const paid: TopUpEvent = { type: 'TopUpPaid', data: { topUpId, paymentId, ...credit } };
    return [...(booked.status === 'paid' ? [] : [paid]), ...reversals(topUpId, booked, payment)];
  }
  const status = payment?.status ?? 'failed';
  const isOpen = booked.status === 'pending' || booked.status === 'processing';
  if (!isOpen || status === 'pending' || status === booked.status) return [];
  return status === 'processing'
    ? [{ type: 'TopUpProcessing', data: { topUpId } }]
    : [{ type: 'TopUpClosed', data: { topUpId, status } }];
}

/** Whether this is the payment that was asked for, or could have been if the log has forgotten. */
export const fits = (
  { sessionId }: TopUpRef,
  booked: Booked | undefined,
  payment: Payment,
  currency: string,
): boolean =>
  payment.currency === currency &&
  payment.micros > 0n &&
  (!booked || (booked.sessionId === sessionId && booked.micros === payment.micros));

/**
 * The events that bring the log level with Stripe. They follow from the two as they stand, never
 * from a webhook, so repeats and any order give the same result. With no payment, Stripe knows none
 * that may count.
 */
export function settlement(
  { topUpId, sessionId }: TopUpRef,
  booked: Booked | undefined,
  payment: Payment | undefined,
): TopUpEvent[] {
  if (booked) return booked.sessionId === sessionId ? progress(topUpId, booked, payment) : [];
  if (!payment || payment.status === 'failed' || payment.status === 'expired') return [];
  // As after a restore from backup.
  const { micros } = payment;
  const found = { sessionId, micros, refundedMicros: 0n, disputedMicros: 0n };
  return [
    topUpStarted(topUpId, sessionId, micros),
    ...progress(topUpId, { ...found, status: 'pending' }, payment),
  ];
}
