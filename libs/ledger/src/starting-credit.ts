import type { OpeningBalance } from '#libs/identity';
import { invalidInput, type Refusal } from '#libs/kernel';
import type { LedgerEvent } from './ledger.events.js';
import { creditGranted } from './ledger.rules.js';
import { BILLING_CURRENCIES, type BillingCurrency, priceMicros } from './prices.rules.js';

// The first owner must be able to try the product before anyone has paid.
const FIRST_TENANT_READS = 1_000n;

export class StartingCredit implements OpeningBalance {
  constructor(
    private readonly defaultCurrency: BillingCurrency,
    private readonly creditMicros: bigint,
  ) {}

  events(wanted: string | undefined, isFirstTenant: boolean): LedgerEvent[] | Refusal {
    const currency = BILLING_CURRENCIES.find((code) => code === (wanted ?? this.defaultCurrency));
    if (!currency) return invalidInput(`currency: must be ${BILLING_CURRENCIES.join(' or ')}`);
    // In another currency the credit buys the same number of calls. No exchange rate is involved.
    const readMicros = priceMicros(currency, 'read');
    let micros = (this.creditMicros * readMicros) / priceMicros(this.defaultCurrency, 'read');
    if (micros === 0n && isFirstTenant) micros = FIRST_TENANT_READS * readMicros;
    const opened: LedgerEvent = { type: 'LedgerOpened', data: { currency } };
    return micros > 0n ? [opened, creditGranted(micros, 'Starting credit')] : [opened];
  }
}
