export { type Posting, POSTING_KINDS, postingOf } from './ledger.events.js';
export { LedgerModule } from './ledger.module.js';
export { ledgerProjection } from './ledger.projection.js';
export {
  balanceOf,
  creditGranted,
  endPartOfReservation,
  endReservation,
  reserveFee,
  reverseCredit,
} from './ledger.rules.js';
export { ledgerSlice, type WithLedger } from './ledger.slice.js';
export { BILLING_CURRENCIES, type PriceClass, priceMicros } from './prices.rules.js';
export { StartingCredit } from './starting-credit.js';
export { usageProjection } from './usage/usage.projection.js';
