import { z } from 'zod';

const MAX_PHRASES = 500;
const MAX_PHRASE_LENGTH = 300;
// The longest list that a platform holds, pasted as one text.
const MAX_PASTED_LENGTH = 30_000;

// A line holds several phrases between commas. Not so inside marks, or in a number such as 1,5.
const PHRASE = /(?:"[^"]*"|\[[^[\]]*\]|(?<=\d),(?=\d)|[^,;])+/g;

const tidy = (text: string): string =>
  text
    .normalize()
    .toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/[«»“”„]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/[\p{Pd}−]/gu, '-');

/** "-free -cheap" is how Yandex Direct shows a list. */
const withoutMinuses = (text: string): string[] =>
  text.startsWith('-') ? text.split(/(?:^|\s)-+/) : [text];

/** One phrase to a row, however the list was typed or pasted. */
export function splitPhrases(typed: readonly string[]): string[] {
  const phrases = typed
    .flatMap((text) => tidy(text).split(/[\n\r\t]/))
    .flatMap((line) => line.match(PHRASE) ?? [])
    .flatMap((text) => withoutMinuses(text.trim()))
    .map((text) => text.replace(/\s+/g, ' ').trim());
  return [...new Set(phrases)].filter(Boolean);
}

export const phrasesField = z
  .array(z.string().max(MAX_PASTED_LENGTH))
  .min(1)
  .max(MAX_PHRASES)
  .overwrite(splitPhrases)
  .refine((phrases) => phrases.length > 0, 'must hold at least one word')
  .refine((phrases) => phrases.length <= MAX_PHRASES, `must hold at most ${MAX_PHRASES} phrases`)
  .refine(
    (phrases) => phrases.every(({ length }) => length <= MAX_PHRASE_LENGTH),
    `a phrase may have at most ${MAX_PHRASE_LENGTH} characters. Put commas between phrases`,
  );
