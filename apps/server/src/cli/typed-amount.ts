import { amountSchema, invalidInput, type Refusal, validate } from '#libs/kernel';

// The whole part in groups of three, and then perhaps a fraction after a different mark.
const GROUPED = /^([1-9]\d{0,2}([ ,.'’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
const UNGROUPED = /^(\d+)(?:[.,](\d+))?$/;
const THOUSANDS_OR_FRACTION = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** Reads an amount as people type it, such as "1 500,50" or "1,500.50", into a plain decimal. */
export function parseTypedAmount(typed: string): string | Refusal {
  // Folds wide digits and typographic spaces, but not "²", which would turn 10² into 102.
  const text = typed.replace(/[\s\uFF0C-\uFF19]/g, (mark) => mark.normalize('NFKC')).trim();
  if (THOUSANDS_OR_FRACTION.test(text)) {
    const thousands = text.replace(/[.,]/, '');
    // With any number of decimals but three, it can be read only one way.
    const fraction = (text.endsWith('0') ? text.slice(0, -1) : `${text}0`).replace(',', '.');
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
