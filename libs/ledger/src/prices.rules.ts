export const BILLING_CURRENCIES = ['USD', 'RUB'] as const;
export const PRICE_CLASSES = ['free', 'read', 'analysis', 'write', 'create'] as const;
export type BillingCurrency = (typeof BILLING_CURRENCIES)[number];
export type PriceClass = (typeof PRICE_CLASSES)[number];

const PRICE_MICROS: Record<BillingCurrency, Record<PriceClass, bigint>> = {
  USD: { free: 0n, read: 5_000n, analysis: 15_000n, write: 30_000n, create: 50_000n },
  RUB: { free: 0n, read: 500_000n, analysis: 1_500_000n, write: 3_000_000n, create: 5_000_000n },
};

export const priceMicros = (currency: BillingCurrency, priceClass: PriceClass): bigint =>
  PRICE_MICROS[currency][priceClass];
