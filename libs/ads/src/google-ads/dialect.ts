import type { Refusal } from '#libs/kernel';
import type { Dialect, MatchType, Word } from '../port/negatives.js';
import { notSupported } from '../port/refusals.js';

const MAX_CHARACTERS = 80;
const MAX_WORDS = 10;
// Google refuses them, and a phrase means the same without them.
const PUNCTUATION = /[,!?;()]|(?<=^|\s)[+-](?=\s|$)|(?<=^|\s)\+/g;
const REFUSED = /[@%^={}~`<>\\|"[\]\p{C}\p{Extended_Pictographic}]|(?<=\s)-/u;

export interface KeywordInfo {
  readonly text: string;
  readonly matchType: MatchType;
}

/** The notation of Google's own interface. */
export const withMarks = ({ text, matchType }: KeywordInfo): string =>
  ({ broad: text, phrase: `"${text}"`, exact: `[${text}]` })[matchType];

export function withoutMarks(marked: string, unmarked: MatchType = 'broad'): KeywordInfo {
  if (/^\[.*\]$/s.test(marked)) return { text: marked.slice(1, -1), matchType: 'exact' };
  if (/^".*"$/s.test(marked)) return { text: marked.slice(1, -1), matchType: 'phrase' };
  return { text: marked, matchType: unmarked };
}

/** A negative matches no plural or other close variant, and an accent makes another word. */
const wordsOf = (text: string): Word[] =>
  (
    text
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}&*']+/gu) ?? []
  ).map((form) => ({
    form,
    stem: form,
    isFixed: true,
  }));

function spell(typed: string, unmarked: MatchType): string | Refusal {
  const { text: inner, matchType } = withoutMarks(typed, unmarked);
  const text = inner.replace(PUNCTUATION, ' ').replace(/\s+/g, ' ').trim();
  const [symbol] = REFUSED.exec(text) ?? [];
  if (symbol === '-') return notSupported('has a minus inside. Give each phrase by itself.');
  if (symbol) return notSupported(`has ${symbol}, which Google Ads does not take there.`);
  if (wordsOf(text).length === 0) return notSupported('has no word.');
  if (text.split(' ').length > MAX_WORDS || Array.from(text).length > MAX_CHARACTERS) {
    return notSupported(
      `is too long: Google Ads takes ${MAX_WORDS} words and ${MAX_CHARACTERS} characters.`,
    );
  }
  return withMarks({ text, matchType });
}

export const googleDialect: Dialect = {
  spell,
  wordsOf,
  patternOf(marked) {
    const { text, matchType } = withoutMarks(marked);
    const words = wordsOf(text);
    const runs = matchType === 'broad' ? words.map((word) => [word]) : [words];
    return { runs, isWhole: matchType === 'exact' };
  },
  yieldsToKeywords: false,
};
