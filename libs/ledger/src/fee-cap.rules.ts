import { Map } from 'immutable';
import type { Key } from '#libs/identity';
import { DAY_MS, money, Refusal, SECOND_MS, utcDayAt } from '#libs/kernel';
import type { Posting } from './ledger.events.js';

/** What keys with a cap have reserved or spent on one UTC day. Other keys are not counted. */
export interface CappedFees {
  readonly day: number;
  readonly microsByKey: Map<string, bigint>;
  /** That day's open reservations, so that a release frees the right key's share. */
  readonly keysByReservation: Map<string, string>;
}

export const NO_CAPPED_FEES: CappedFees = { day: 0, microsByKey: Map(), keysByReservation: Map() };

// A node whose clock is behind must not bring back yesterday, and so wipe today.
const asOf = (fees: CappedFees, atMs: number): CappedFees =>
  utcDayAt(atMs) > fees.day ? { ...NO_CAPPED_FEES, day: utcDayAt(atMs) } : fees;

export function countFee(before: CappedFees, posting: Posting, atMs: number): CappedFees {
  const { kind, micros, reservationId = '', cappedKeyId } = posting;
  const fees = cappedKeyId === undefined ? before : asOf(before, atMs);
  const keyId = cappedKeyId ?? fees.keysByReservation.get(reservationId);
  if (keyId === undefined) return fees;
  const change = { reserve: BigInt(micros), release: -BigInt(micros) }[kind as string] ?? 0n;
  return {
    day: fees.day,
    microsByKey: fees.microsByKey.update(keyId, 0n, (sum) => sum + change),
    keysByReservation:
      kind === 'reserve' || posting.leavesMicros
        ? fees.keysByReservation.set(reservationId, keyId)
        : fees.keysByReservation.delete(reservationId),
  };
}

/** A key that had no cap was not counted, so its count starts from what it has spent today. */
export function startCounting(
  before: CappedFees,
  keyId: string,
  spentMicros: bigint,
  atMs: number,
): CappedFees {
  const fees = asOf(before, atMs);
  return {
    day: fees.day,
    microsByKey: fees.microsByKey.set(keyId, spentMicros),
    keysByReservation: fees.keysByReservation.filter((holder) => holder !== keyId),
  };
}

export function overCap(
  fees: CappedFees,
  { keyId, dailyFeeCapMicros: cap }: Key,
  feeMicros: bigint,
  currency: string,
  nowMs: number,
): Refusal | undefined {
  if (cap === undefined) return undefined;
  const today = asOf(fees, nowMs);
  if (today.microsByKey.get(keyId, 0n) + feeMicros <= BigInt(cap)) return undefined;
  const message =
    `This call would take the key past its daily fee cap of ${money(BigInt(cap), currency).amount} ` +
    `${currency}. Stop until 00:00 UTC, or ask a person to raise the cap.`;
  const untilMidnight = Math.ceil(((today.day + 1) * DAY_MS - nowMs) / SECOND_MS);
  return new Refusal(402, 'daily_fee_cap_reached', message, untilMidnight);
}
