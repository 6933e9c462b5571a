import type { Key } from '#libs/identity';
import { accept, type Decision, money, type Money, Refusal, refuse } from '#libs/kernel';
import { overCap } from './fee-cap.rules.js';
import type { LedgerEvent, Posting } from './ledger.events.js';
import type { LedgerState } from './ledger.slice.js';
import { type PriceClass, priceMicros } from './prices.rules.js';

export interface Balance {
  readonly available: Money;
  readonly reserved: Money;
}

export const balanceOf = ({ balancesMicros, currency }: LedgerState): Balance => ({
  available: money(balancesMicros.available, currency),
  reserved: money(balancesMicros.reserved, currency),
});

function shortfall(ledger: LedgerState, neededMicros: bigint, advice: string): Refusal | undefined {
  if (neededMicros <= ledger.balancesMicros.available) return undefined;
  const { amount: needed, currency } = money(neededMicros, ledger.currency);
  const { amount: available } = balanceOf(ledger).available;
  const message = `This takes ${needed} ${currency}, and ${available} is available. ${advice}`;
  return new Refusal(402, 'insufficient_balance', message);
}

/** The posting that holds a call's fee. A free call needs none. */
export function reserveFee(
  ledger: LedgerState,
  priceClasses: readonly PriceClass[],
  reservationId: string,
  key: Key,
  nowMs: number,
): Posting | Refusal | undefined {
  const fee = priceClasses.reduce((sum, each) => sum + priceMicros(ledger.currency, each), 0n);
  if (fee === 0n) return undefined;
  const refusal =
    shortfall(ledger, fee, 'Stop, and ask a person to add credit.') ??
    overCap(ledger.cappedFees, key, fee, ledger.currency, nowMs);
  if (refusal) return refusal;
  const posting: Posting = { kind: 'reserve', micros: String(fee), reservationId };
  return key.dailyFeeCapMicros === undefined ? posting : { ...posting, cappedKeyId: key.keyId };
}

/** The posting that ends a reservation. There is none once it has ended, so it ends only once. */
export function endReservation(
  ledger: LedgerState,
  reservationId: string,
  kind: 'capture' | 'release',
): Posting | undefined {
  const micros = ledger.reservationsMicros.get(reservationId);
  return micros === undefined ? undefined : { kind, micros: String(micros), reservationId };
}

/** Ends so much of a reservation, and leaves the rest held. */
export function endPartOfReservation(
  ledger: LedgerState,
  reservationId: string,
  kind: 'capture' | 'release',
  micros: bigint,
): Posting | undefined {
  if (micros === 0n) return undefined;
  const left = (ledger.reservationsMicros.get(reservationId) ?? 0n) - micros;
  if (left <= 0n) return endReservation(ledger, reservationId, kind);
  return { kind, micros: String(micros), reservationId, leavesMicros: String(left) };
}

export const creditGranted = (micros: bigint, note: string): LedgerEvent => ({
  type: 'CreditGranted',
  data: { note, posting: { kind: 'credit', micros: String(micros) } },
});

/** Takes back credit given by mistake. What is spent or reserved cannot be taken. */
export function reverseCredit(
  ledger: LedgerState,
  micros: bigint,
  note: string,
): Decision<LedgerEvent> {
  const refusal = shortfall(ledger, micros, 'Reverse no more than that.');
  if (refusal) return refuse(refusal);
  const posting: Posting = { kind: 'reverse', micros: String(micros) };
  return accept({ type: 'CreditReversed', data: { note, posting } });
}
