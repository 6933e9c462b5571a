import { isRecord } from './json.js';

const MAX_NESTING = 32;
const BLANKS = /[\s\u0085]+/g;
const CONTROLS = /[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu;
const UNSAFE_IN_JSON = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const UNSEEN = /[\p{C}\p{Default_Ignorable_Code_Point}\u2800]|[^\P{Z} ]|(?<= ) /gu;
const INVISIBLES = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;

/** PostgreSQL cannot store NUL, and a lone surrogate has no UTF-8 form. */
const isStorable = (text: string): boolean => text.isWellFormed() && !text.includes('\0');

/** Says where and why a parsed JSON value cannot be stored, if it cannot. */
export function findUnstorable(
  value: unknown,
  path: readonly string[] = [],
  maxItems = Infinity,
): string | undefined {
  const problem = (what: string): string => `${cleanText(path.join('.')) || 'input'}: ${what}`;
  if (typeof value === 'string') {
    return isStorable(value) ? undefined : problem('contains NUL or a lone surrogate');
  }
  if (typeof value !== 'object' || value === null) return undefined;
  if (path.length >= MAX_NESTING) return problem(`is nested more than ${MAX_NESTING} levels deep`);
  if (Array.isArray(value) && value.length > maxItems)
    return problem(`has more than ${maxItems} items`);
  for (const [key, item] of Object.entries(value)) {
    const found = findUnstorable(key, path) ?? findUnstorable(item, [...path, key], maxItems);
    if (found) return found;
  }
  return undefined;
}

/** For text from outside systems, which cannot be sent back for correction. */
export function cleanText<Value>(value: Value): Value;
export function cleanText(value: unknown): unknown {
  if (typeof value === 'string') return value.toWellFormed().replaceAll('\0', '\uFFFD');
  if (Array.isArray(value)) return value.map(cleanText);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [cleanText(key), cleanText(item)]),
  );
}

/** One line that cannot steer a terminal or reorder a message. A control character leaves a mark. */
export const plainText = (text: string): string =>
  text
    .replace(BLANKS, ' ')
    .replace(CONTROLS, '\uFFFD')
    .replace(INVISIBLES, '')
    .replace(BLANKS, ' ')
    .trim();

const escaped = (text: string): string =>
  text
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

/** Parses to the same value, with escapes for what `JSON.stringify` would pass to a terminal. */
export const plainJson = (value: unknown): string =>
  JSON.stringify(value).replace(UNSAFE_IN_JSON, escaped);

/** As `plainJson`, for a person: nothing in it is invisible, or lost when it is wrapped. */
export const visibleJson = (value: unknown): string =>
  JSON.stringify(value).replace(UNSEEN, escaped);

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
