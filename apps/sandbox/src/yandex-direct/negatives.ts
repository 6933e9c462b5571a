import { stemmer as englishStem } from '@orama/stemmers/english';
import { stemmer as russianStem } from '@orama/stemmers/russian';
import { z } from 'zod';
import { todayIn } from '../traffic.js';
import { Failure } from './protocol.js';
import type { Negative } from './world.js';

const MAX_WORDS = 7;
const MAX_WORD_LENGTH = 35;
const STOP_WORD = /(?<=^|[\s"])\+?(без|в|для|и|из|как|на|от|по|с|for|in|to)(?=[\s"]|$)/g;

export const negativesField = z.strictObject({ Items: z.array(z.string()).min(1) }).nullable();

export const negativesView = (negatives: readonly Negative[] = []): object | null =>
  negatives.length > 0 ? { Items: negatives.map(({ text }) => text) } : null;

const tokensOf = (text: string): string[] => text.toLowerCase().match(/!?[\p{L}\d]+/gu) ?? [];
const stemOf = (word: string): string => englishStem(russianStem(word.replaceAll('ё', 'е')));

function check(text: string): void {
  if (/^-|[^\p{L}\d\s!+"[\].'-]/u.test(text)) throw new Failure(5002, `In the phrase ${text}.`);
  const words = text.match(/[\p{L}\d]+/gu) ?? [];
  if (words.length > MAX_WORDS || words.some(({ length }) => length > MAX_WORD_LENGTH)) {
    throw new Failure(5001, `The phrase ${text} is too long.`);
  }
}

/** The new list replaces the old. It is stored sorted, with no repeats and its stop words fixed. */
export function replaceNegatives(
  before: readonly Negative[] = [],
  sent: z.infer<typeof negativesField>,
  maxLength: number,
): Negative[] {
  const items = sent?.Items ?? [];
  items.forEach(check);
  if (items.join('').replace(/[\s!+"[\]-]/g, '').length > maxLength) {
    throw new Failure(5001, `Negative keywords may have ${maxLength} characters in all.`);
  }
  const { day } = todayIn('Europe/Moscow');
  const since = new Map(before.map(({ text, sinceDay }) => [text, sinceDay]));
  const texts = items.map((text) =>
    text.includes('[') ? text : text.replace(STOP_WORD, '!$1').replaceAll('ё', 'е'),
  );
  return [...new Set(texts)].sort().map((text) => ({ text, sinceDay: since.get(text) ?? day }));
}

function holds(text: string, negative: string): boolean {
  const words = tokensOf(text);
  const wanted = tokensOf(negative);
  const isAt = (token: string, word = ''): boolean =>
    token.startsWith('!') ? token.slice(1) === word : stemOf(token) === stemOf(word);
  const inOrder = tokensOf(/\[.*\]/.exec(negative)?.[0] ?? '');
  return (
    wanted.every((token) => words.some((word) => isAt(token, word))) &&
    words.some((_, start) => inOrder.every((token, at) => isAt(token, words[start + at]))) &&
    (!negative.startsWith('"') || words.length === wanted.length)
  );
}

/** The first day on which a query no longer comes through a keyword. */
export const blockedFrom = (
  query: string,
  keyword: string,
  negatives: readonly Negative[],
): number =>
  Math.min(
    ...negatives
      .filter(({ text }) => holds(query, text) && (text.startsWith('"') || !holds(keyword, text)))
      .map(({ sinceDay }) => sinceDay),
  );
