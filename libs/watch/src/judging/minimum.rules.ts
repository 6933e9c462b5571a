import { toMicros } from '#libs/kernel';
import type { WatchSettings } from '../watch.events.js';

const DEFAULT_MINIMUM = '20';

/** Roughly what 20 dollars are in the currencies that count in much smaller units. */
const MINIMUMS = new Map(
  Object.entries({
    '100': 'AED BOB BRL BYN CNY DKK HKD ILS MAD MYR PEN PLN RON SAR',
    '500': 'CZK EGP MDL MXN NOK SEK THB TRY TWD UAH UYU ZAR',
    '1500': 'BDT INR KES PHP RSD RUB',
    '3000': 'JPY',
    '10000': 'AMD HUF KZT LKR PKR',
    '25000': 'ARS CLP KRW NGN',
    '250000': 'COP IDR UZS VND',
  }).flatMap(([amount, currencies]) => currencies.split(' ').map((code) => [code, amount])),
);

/** Less than this, overspent or spent in a day, wakes nobody. */
export const minimumMicros = ({ minimums }: WatchSettings, currency: string): bigint =>
  toMicros(
    minimums.find((each) => each.currency === currency)?.amount ??
      MINIMUMS.get(currency) ??
      DEFAULT_MINIMUM,
  );
