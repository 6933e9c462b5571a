import { Map } from 'immutable';
import type { Recorded, Slice } from '#libs/kernel';
import { type LedgerEvent, type Posting, postingOf } from './ledger.events.js';
import type { BillingCurrency } from './prices.rules.js';

/** `funding` is the outside world, so it runs negative, and the four always sum to zero. */
export const ACCOUNTS = ['funding', 'available', 'reserved', 'revenue'] as const;
type Account = (typeof ACCOUNTS)[number];

export const MOVES: Record<Posting['kind'], { readonly from: Account; readonly to: Account }> = {
  credit: { from: 'funding', to: 'available' },
  reserve: { from: 'available', to: 'reserved' },
  capture: { from: 'reserved', to: 'revenue' },
  release: { from: 'reserved', to: 'available' },
  reverse: { from: 'available', to: 'funding' },
};

export interface LedgerState {
  readonly currency: BillingCurrency;
  readonly balancesMicros: Readonly<Record<Account, bigint>>;
  /** Open reservations only. */
  readonly reservationsMicros: Map<string, bigint>;
}

export interface WithLedger {
  readonly ledger: LedgerState;
}

function post(state: LedgerState, { kind, micros, reservationId }: Posting): LedgerState {
  const { from, to } = MOVES[kind];
  const amount = BigInt(micros);
  const balancesMicros = { ...state.balancesMicros };
  balancesMicros[from] -= amount;
  balancesMicros[to] += amount;
  let { reservationsMicros } = state;
  if (reservationId !== undefined) {
    reservationsMicros =
      kind === 'reserve'
        ? reservationsMicros.set(reservationId, amount)
        : reservationsMicros.delete(reservationId);
  }
  return { currency: state.currency, balancesMicros, reservationsMicros };
}

function evolve(state: LedgerState, event: Recorded<LedgerEvent>): LedgerState {
  if (event.type === 'LedgerOpened') return { ...state, currency: event.data.currency };
  const posting = postingOf(event);
  return posting ? post(state, posting) : state;
}

export const ledgerSlice: Slice<LedgerState, LedgerEvent> = {
  name: 'ledger',
  version: 1,
  initialState: {
    currency: 'USD',
    balancesMicros: { funding: 0n, available: 0n, reserved: 0n, revenue: 0n },
    reservationsMicros: Map(),
  },
  evolve,
};
