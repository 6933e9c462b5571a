import type { Preview } from '#libs/gate';
import { cleanText, money } from '#libs/kernel';
import type { Campaign, Group, Keyword, Named } from '../port/campaign.js';

// A proposal is stored whole in one append, so outside text is bounded by what it weighs there.
const NAME_BYTES = 240;
const KEYWORD_BYTES = { text: 150, matchType: 20, group: 60 };
export const SENTENCE_BYTES = 500;
export const MAX_ROWS_NAMED = 5;

export type Subject = Preview['subjects'][number];

export const STRATEGY_BID_NAMES: Record<NonNullable<Campaign['strategyBid']>['kind'], string> = {
  target_cpa: 'target CPA',
  click_cap: 'click cap',
  price_cap: 'price cap',
};

export const spell = (micros: bigint, currency: string): string =>
  `${money(micros, currency).amount} ${currency}`;

const storedBytes = (text: string): number => Buffer.byteLength(JSON.stringify(text)) - 2;

/** Marks the cut with an ellipsis. */
export function clip(text: string, maxBytes: number): string {
  let kept = cleanText(text);
  for (let bytes = storedBytes(kept); bytes > maxBytes; bytes = storedBytes(kept)) {
    const length = Math.floor((kept.length * (maxBytes - 3)) / bytes) - 1;
    kept = `${kept.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')}…`;
  }
  return kept;
}

/** The first few, and then a count of the rest. */
export const firstOf = (texts: readonly string[], most: number): string[] =>
  texts.length > most ? [...texts.slice(0, most), `and ${texts.length - most} more`] : [...texts];

export const namesOf = (rows: readonly { readonly subject: Subject }[]): string =>
  firstOf(
    rows.map(({ subject }) => `"${subject.name}"`),
    MAX_ROWS_NAMED,
  ).join(', ');

export const subjectOf = (kind: string, { id, name }: Named): Subject => ({
  kind,
  id,
  name: clip(name, NAME_BYTES),
});

export const keywordSubject = ({ id, text, matchType }: Keyword, group: Group): Subject => ({
  kind: 'keyword',
  id,
  name:
    `${clip(text, KEYWORD_BYTES.text)} (${clip(matchType, KEYWORD_BYTES.matchType)}, ` +
    `in ${clip(group.name, KEYWORD_BYTES.group)})`,
});
