import type { Refusal } from '#libs/kernel';
import { notSupported } from './refusals.js';

export const MATCH_TYPES = ['broad', 'phrase', 'exact'] as const;

export type MatchType = (typeof MATCH_TYPES)[number];

/** A negative keyword on a campaign's own list or, with a `groupId`, on a group's. */
export interface Negative {
  readonly campaignId: string;
  readonly groupId?: string;
  /** In the platform's own notation, whose marks give the match type. */
  readonly text: string;
}

export interface Word {
  readonly form: string;
  /** What its other forms share. */
  readonly stem: string;
  /** In a negative: only this form matches. */
  readonly isFixed?: boolean;
  /** A preposition or the like, which the platform may overlook. */
  readonly isMinor?: boolean;
}

/** What a query must hold to be blocked: every run, in any order, each with its words in a row. */
export interface Pattern {
  readonly runs: readonly (readonly Word[])[];
  /** The query may hold no other word. */
  readonly isWhole: boolean;
}

/** How one platform writes and reads negative keywords. */
export interface Dialect {
  /** The text to send, or a refusal that says what is wrong. Marks in `typed` outrank `matchType`. */
  spell(typed: string, matchType: MatchType): string | Refusal;
  patternOf(text: string): Pattern;
  /** Of a query or a keyword. */
  wordsOf(text: string): Word[];
  /** A negative does not apply to a keyword that holds all its words, unless it is whole. */
  readonly yieldsToKeywords: boolean;
}

export const hasNoSearchTerms = (platformTitle: string): Refusal =>
  notSupported(
    `${platformTitle} reports no search terms and takes no negative keywords here. Choose a Google Ads or Yandex Direct account.`,
  );
