const ZERO = '0'.charCodeAt(0);
const MAX_EXACT_DIGITS = 15;

/**
 * The whole number that a stretch of text spells, or NaN if it is empty, too long to be exact or not
 * all digits. A report has a million of them, and this is several times faster than `Number`.
 */
export function readDigits(text: string, start = 0, end = text.length): number {
  if (end <= start || end - start > MAX_EXACT_DIGITS) return Number.NaN;
  let value = 0;
  for (let index = start; index < end; index++) {
    const digit = text.charCodeAt(index) - ZERO;
    if (digit < 0 || digit > 9) return Number.NaN;
    value = value * 10 + digit;
  }
  return value;
}
