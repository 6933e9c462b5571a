import { Map } from 'immutable';
import type { KeyFeeCapSet } from '#libs/identity';
import type { Recorded, Slice } from '#libs/kernel';
import { type CappedFees, countFee, NO_CAPPED_FEES, startCounting } from './fee-cap.rules.js';
import { type LedgerEvent, type Posting, postingOf } from './ledger.events.js';
import {
  defaultThresholdMicros,
  readied,
  warnIfLow,
  type WatchedBalance,
} from './low-balance.rules.js';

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

export interface LedgerState extends WatchedBalance {
  readonly balancesMicros: Readonly<Record<Account, bigint>>;
  /** Open reservations only. */
  readonly reservationsMicros: Map<string, bigint>;
  readonly cappedFees: CappedFees;
}

export interface WithLedger {
  readonly ledger: LedgerState;
}

function post(state: LedgerState, posting: Posting, atMs: number): LedgerState {
  const { kind, micros, reservationId, leavesMicros } = posting;
  const { from, to } = MOVES[kind];
  const amount = BigInt(micros);
  const balancesMicros = { ...state.balancesMicros };
  balancesMicros[from] -= amount;
  balancesMicros[to] += amount;
  let { reservationsMicros } = state;
  if (reservationId !== undefined) {
    const held = kind === 'reserve' ? micros : leavesMicros;
    reservationsMicros =
      held === undefined
        ? reservationsMicros.delete(reservationId)
        : reservationsMicros.set(reservationId, BigInt(held));
  }
  const cappedFees = countFee(state.cappedFees, posting, atMs);
  const next = { ...state, balancesMicros, reservationsMicros, cappedFees };
  return kind === 'credit' ? readied(next) : next;
}

function evolve(state: LedgerState, event: Recorded<LedgerEvent | KeyFeeCapSet>): LedgerState {
  const { type, data, atMs } = event;
  const posting = postingOf(event);
  if (posting) return post(state, posting, atMs);
  switch (type) {
    case 'LedgerOpened': {
      const { currency } = data;
      return { ...state, currency, lowThresholdMicros: defaultThresholdMicros(currency) };
    }
    case 'LowBalanceThresholdSet':
      return readied({ ...state, lowThresholdMicros: BigInt(data.thresholdMicros) });
    case 'BalanceLow':
      return { ...state, willWarn: false };
    case 'KeyFeeCapSet': {
      if (data.spentTodayMicros === undefined) return state;
      const spent = BigInt(data.spentTodayMicros);
      return { ...state, cappedFees: startCounting(state.cappedFees, data.keyId, spent, atMs) };
    }
    default:
      return state;
  }
}

export const ledgerSlice: Slice<LedgerState, LedgerEvent | KeyFeeCapSet> = {
  name: 'ledger',
  version: 2,
  initialState: {
    currency: 'USD',
    balancesMicros: { funding: 0n, available: 0n, reserved: 0n, revenue: 0n },
    reservationsMicros: Map(),
    cappedFees: NO_CAPPED_FEES,
    lowThresholdMicros: 0n,
    willWarn: false,
  },
  evolve,
  react: (tenant) => warnIfLow((tenant as WithLedger).ledger),
};
