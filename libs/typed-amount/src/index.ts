// The whole part in groups of three, and then perhaps a fraction after a different mark.
const GROUPED = /^([1-9]\d{0,2}([ ,.'’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
const UNGROUPED = /^(\d+)(?:[.,](\d+))?$/;
const THOUSANDS_OR_FRACTION = /^[1-9]\d{0,2}[.,]\d{3}$/;

export type TypedAmount =
  | { readonly kind: 'amount'; readonly decimal: string }
  /** `thousands` and `fraction` are the two readings, each spelled so that it has only one. */
  | {
      readonly kind: 'ambiguous';
      readonly text: string;
      readonly thousands: string;
      readonly fraction: string;
    }
  | { readonly kind: 'unreadable'; readonly text: string };

const SPELLED: Readonly<Record<string, readonly string[]>> = { RUB: ['руб.', 'руб', 'р.', 'р'] };

/** Only the expected currency's own mark goes: "$100" must never be read as 100 roubles. */
function withoutMarkOf(currency: string, text: string): string {
  const symbols = (['symbol', 'narrowSymbol'] as const).flatMap((currencyDisplay) =>
    new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay })
      .formatToParts(0)
      .flatMap(({ type, value }) => (type === 'currency' ? [value] : [])),
  );
  const lower = text.toLowerCase();
  for (const each of [currency, ...symbols, ...(SPELLED[currency] ?? [])]) {
    const mark = each.toLowerCase();
    if (lower.startsWith(mark)) return text.slice(mark.length).trim();
    if (lower.endsWith(mark)) return text.slice(0, -mark.length).trim();
  }
  return text;
}

/**
 * Reads an amount as people type it, such as "1 500,50" or "1,500.50", into a plain decimal. With a
 * currency, its sign or code may stand before or after.
 */
export function readTypedAmount(typed: string, currency?: string): TypedAmount {
  // Folds wide digits and typographic spaces, but not "²", which would turn 10² into 102.
  const folded = typed.replace(/[\s\uFF0C-\uFF19]/g, (mark) => mark.normalize('NFKC')).trim();
  const text = currency ? withoutMarkOf(currency, folded) : folded;
  if (THOUSANDS_OR_FRACTION.test(text)) {
    const thousands = text.replace(/[.,]/, '');
    // With any number of decimals but three, it can be read only one way.
    const fraction = (text.endsWith('0') ? text.slice(0, -1) : `${text}0`).replace(',', '.');
    return { kind: 'ambiguous', text, thousands, fraction };
  }
  const grouped = GROUPED.exec(text);
  const [whole, fraction] = grouped
    ? [grouped[1], grouped[3]]
    : (UNGROUPED.exec(text)?.slice(1) ?? []);
  if (whole === undefined) return { kind: 'unreadable', text };
  const digits = whole.replace(/\D/g, '');
  return { kind: 'amount', decimal: fraction ? `${digits}.${fraction}` : digits };
}
