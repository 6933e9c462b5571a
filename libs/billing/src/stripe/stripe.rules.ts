import type Stripe from 'stripe';
import { z } from 'zod';
import { sum } from '#libs/kernel';
import type { TopUpRef } from '../top-ups/settle.rules.js';
import type { TopUpStatus } from '../top-ups/top-up.events.js';
import { MICROS_PER_CENT } from '../top-ups/top-up.rules.js';

type Session = Stripe.Checkout.Session;

export const TENANT_LABEL = 'countersign_tenant';
export const TOP_UP_LABEL = 'countersign_top_up';

// Only a holder of the secret key can set metadata. A customer can set `client_reference_id`.
const labelsSchema = z.object({ [TENANT_LABEL]: z.uuid(), [TOP_UP_LABEL]: z.uuid() });

const MONEY_IS_OUT = new Set([
  'needs_response',
  'under_review',
  'appeal_needs_response',
  'appeal_under_review',
  'lost',
]);

export const fromCents = (cents: number): bigint => BigInt(cents) * MICROS_PER_CENT;

const sumOf = (items: readonly { amount: number }[]): number => sum(items, ({ amount }) => amount);

/** Other products may take payments on the same Stripe account. Theirs have no labels. */
export function refOf({ id, mode, metadata }: Session): TopUpRef | undefined {
  const labels = labelsSchema.safeParse(metadata).data;
  if (!labels || mode !== 'payment') return undefined;
  return { tenantId: labels[TENANT_LABEL], topUpId: labels[TOP_UP_LABEL], sessionId: id };
}

export function unpaidStatusOf(
  { status, payment_status }: Session,
  intent: Stripe.PaymentIntent | null,
): Exclude<TopUpStatus, 'paid'> {
  if (status === 'expired') return 'expired';
  if (status !== 'complete') return 'pending';
  const hasFailed = intent?.status === 'requires_payment_method' || intent?.status === 'canceled';
  return hasFailed || payment_status === 'no_payment_required' ? 'failed' : 'processing';
}

export const refundedMicros = (refunds: readonly Stripe.Refund[]): bigint =>
  fromCents(sumOf(refunds.filter(({ status }) => status !== 'failed' && status !== 'canceled')));

/** For an inquiry, or a status that is new to us, only the money's own movements can tell. */
const isOut = ({ status, balance_transactions }: Stripe.Dispute): boolean =>
  MONEY_IS_OUT.has(status) || (status !== 'won' && sumOf(balance_transactions) < 0);

export const disputedMicros = (disputes: readonly Stripe.Dispute[]): bigint =>
  fromCents(sumOf(disputes.filter(isOut)));
