import { amountSchema, invalidInput, type Refusal, validate } from '#libs/kernel';

// The whole part in groups of three, and then perhaps a fraction after a different mark.
const GROUPED = /^([1-9]\d{0,2}([ ,.'’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
const UNGROUPED = /^(\d+)(?:[.,](\d+))?$/;
const THOUSANDS_OR_FRACTION = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** Reads an amount as people type it, such as "1 500,50" or "1,500.50", into a plain decimal. */
export function parseTypedAmount(typed: string): string | Refusal {
  const text = typed.normalize('NFKC').trim();
  if (THOUSANDS_OR_FRACTION.test(text)) {
    const [thousands, fraction] = [text.replace(/[.,]/, ''), `${text.replace(',', '.')}0`];
    return invalidInput(
      `"${text}" is ambiguous: the mark could separate thousands or decimals. ` +
        `Write ${thousands} or ${fraction}.`,
    );
  }
  const grouped = GROUPED.exec(text);
  const [whole, fraction] = grouped
    ? [grouped[1], grouped[3]]
    : (UNGROUPED.exec(text)?.slice(1) ?? []);
  if (whole === undefined) {
    return invalidInput(`"${text}" is not an amount. Write digits only, such as 1500.50.`);
  }
  const digits = whole.replace(/\D/g, '');
  return validate(amountSchema, fraction ? `${digits}.${fraction}` : digits, ['amount']);
}
