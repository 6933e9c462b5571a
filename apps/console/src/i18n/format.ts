import { useLocale } from './language';

/** For `dateTime`: to the second, with the zone. */
export const EXACT_TIME = { dateStyle: 'medium', timeStyle: 'long' } as const;

interface Money {
  readonly amount: string;
  readonly currency: string;
}

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
  ['second', 1_000],
] as const;

function largestUnit(ms: number): [count: number, unit: (typeof UNITS)[number][0]] {
  const [unit, unitMs] = UNITS.find(([, size]) => Math.abs(ms) >= size) ?? UNITS[3];
  return [Math.trunc(ms / unitMs), unit];
}

/** Numbers and times as the reader's locale writes them. */
export class Format {
  // Making a format costs far more than using one.
  private readonly numberFormats = new Map<string, Intl.NumberFormat>();
  private readonly dateFormats = new Map<string, Intl.DateTimeFormat>();
  private readonly relativeFormat: Intl.RelativeTimeFormat;

  constructor(readonly locale: string) {
    this.relativeFormat = new Intl.RelativeTimeFormat(locale, { numeric: 'auto', style: 'short' });
  }

  /** A decimal string keeps every digit. */
  number(value: number | string, options: Intl.NumberFormatOptions = {}): string {
    const key = JSON.stringify(options);
    const format = this.numberFormats.get(key) ?? new Intl.NumberFormat(this.locale, options);
    this.numberFormats.set(key, format);
    return format.format(value as number);
  }

  /** Never rounds: a fee of 0.005 and a bid of 1.255 are shown whole. */
  money({ amount, currency }: Money, options: Intl.NumberFormatOptions = {}): string {
    const exact = { style: 'currency', currency, maximumFractionDigits: 6 } as const;
    return this.number(amount, { ...exact, ...options });
  }

  /** 0.25 is "25%". */
  percent(share: number, options: Intl.NumberFormatOptions = {}): string {
    return this.number(share, { style: 'percent', maximumFractionDigits: 1, ...options });
  }

  /** An instant, in the reader's time zone. */
  dateTime(
    at: string | number,
    options: Intl.DateTimeFormatOptions = { dateStyle: 'medium', timeStyle: 'short' },
  ): string {
    const key = JSON.stringify(options);
    const format = this.dateFormats.get(key) ?? new Intl.DateTimeFormat(this.locale, options);
    this.dateFormats.set(key, format);
    return format.format(new Date(at));
  }

  /** A calendar day such as "2027-01-02", which is the same in every time zone. */
  day(day: string, options: Intl.DateTimeFormatOptions = { dateStyle: 'medium' }): string {
    return this.dateTime(day, { ...options, timeZone: 'UTC' });
  }

  /** "5 min. ago", "in 3 hr." */
  relative(at: string, nowMs: number): string {
    return this.relativeFormat.format(...largestUnit(Date.parse(at) - nowMs));
  }

  /** "23 hr" */
  duration(ms: number, unitDisplay: 'short' | 'long' = 'short'): string {
    const [count, unit] = largestUnit(ms);
    return this.number(count, { style: 'unit', unit, unitDisplay });
  }
}

const formats = new Map<string, Format>();

export function useFormat(): Format {
  const locale = useLocale();
  const format = formats.get(locale) ?? new Format(locale);
  formats.set(locale, format);
  return format;
}
