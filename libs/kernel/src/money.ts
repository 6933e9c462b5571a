import { z } from 'zod';

const MICRO_DIGITS = 6;
const MICROS_PER_UNIT = 1_000_000n;
// Twelve whole digits keep every amount, in micros, inside a 64-bit integer.
const PLAIN_DECIMAL = /^\d{1,12}(\.\d{1,6})?$/;
const NOT_A_PLAIN_DECIMAL =
  'must be a plain decimal such as "1500.50": no sign, exponent or separators, ' +
  'at most 12 digits before the point and 6 after it';

const ISO_CURRENCIES = new Set(Intl.supportedValuesOf('currency'));
const minorDigitsByCurrency = new Map<string, number>();

/** Takes a plain decimal, as `amountSchema` yields. */
export function toMicros(amount: string): bigint {
  const [whole = '', fraction = ''] = amount.split('.');
  return BigInt(whole + fraction.padEnd(MICRO_DIGITS, '0'));
}

export function toDecimal(micros: bigint, minimumFractionDigits = 0): string {
  const magnitude = micros < 0n ? -micros : micros;
  const fraction = String(magnitude % MICROS_PER_UNIT)
    .padStart(MICRO_DIGITS, '0')
    .replace(/0+$/, '')
    .padEnd(minimumFractionDigits, '0');
  return `${micros < 0n ? '-' : ''}${magnitude / MICROS_PER_UNIT}${fraction && '.'}${fraction}`;
}

export const totalMicros = (amounts: readonly bigint[]): bigint =>
  amounts.reduce((total, amount) => total + amount, 0n);

// `Math.max` and `Math.min` take no bigint.
export const larger = (one: bigint, other: bigint): bigint => (one > other ? one : other);
export const smaller = (one: bigint, other: bigint): bigint => (one < other ? one : other);

function minorDigits(currency: string): number {
  let digits = minorDigitsByCurrency.get(currency);
  if (digits === undefined) {
    const format = new Intl.NumberFormat('en', { style: 'currency', currency });
    digits = format.resolvedOptions().minimumFractionDigits ?? 2;
    minorDigitsByCurrency.set(currency, digits);
  }
  return digits;
}

/** Shows the currency's usual decimals, and more only where they are not zero. Never rounds. */
export const money = (micros: bigint, currency: string): Money => ({
  amount: toDecimal(micros, minorDigits(currency)),
  currency,
});

/** For an estimate: to the currency's nearest coin. */
export function roundedMoney(micros: bigint | number, currency: string): Money {
  const coin = 10 ** (MICRO_DIGITS - minorDigits(currency));
  return money(BigInt(Math.round(Number(micros) / coin)) * BigInt(coin), currency);
}

/** A plain decimal, as a string or a number. Yields one spelling for each value. */
export const amountSchema = z
  .preprocess(
    (value) => (typeof value === 'number' ? String(value) : value),
    z.string({ error: NOT_A_PLAIN_DECIMAL }).regex(PLAIN_DECIMAL, NOT_A_PLAIN_DECIMAL),
  )
  // Without this, a JSON Schema lists a preprocessed field as optional.
  .nonoptional()
  .transform((amount) => toDecimal(toMicros(amount)));

export const positiveAmountSchema = amountSchema.refine(
  (amount) => amount !== '0',
  'must be more than zero',
);

/** For a list with an entry for each currency: more than there are. */
export const MAX_CURRENCIES = 200;

export const currencySchema = z
  .string()
  .trim()
  .toUpperCase()
  .refine((code) => ISO_CURRENCIES.has(code), 'must be an ISO 4217 code such as "USD"');

export const moneySchema = z
  .object({ amount: z.string(), currency: z.string() })
  .meta({ id: 'Money' });

export type Money = z.infer<typeof moneySchema>;
