import { z } from 'zod';
import { searchTermsOf } from '../search-terms.js';
import { todayIn, type TrafficProfile } from '../traffic.js';
import { invalid } from './failure.js';
import type { CheckedUpdate } from './updates.js';
import type { AtCampaign, Customer, Group, Keyword } from './world.js';

const MAX_CHARACTERS = 80;
const MAX_WORDS = 10;

export const newNegativeSchema = z.strictObject({
  campaign: z.string().optional(),
  adGroup: z.string().optional(),
  negative: z.literal(true),
  keyword: z.strictObject({ text: z.string(), matchType: z.enum(['EXACT', 'PHRASE', 'BROAD']) }),
});

export function createNegative(
  customer: Customer,
  list: Keyword[],
  { keyword: { text, matchType } }: z.infer<typeof newNegativeSchema>,
): CheckedUpdate {
  const refuse = (code: string): never => {
    throw invalid('criterionError', code, 'The keyword is not valid.');
  };
  if (/[,!@%^()={};~`<>?\\|"[\]]/.test(text)) refuse('KEYWORD_HAS_INVALID_CHARS');
  if (Array.from(text).length > MAX_CHARACTERS) refuse('KEYWORD_TEXT_TOO_LONG');
  if (text.split(' ').length > MAX_WORDS) refuse('KEYWORD_HAS_TOO_MANY_WORDS');
  const id = ++customer.ids.last;
  const sinceDay = todayIn(customer.timeZone).day;
  return {
    operation: 'add_negative',
    targetId: id,
    apply: () =>
      void list.push({ id, text, matchType, negative: true, status: 'ENABLED', sinceDay }),
  };
}

export function removeNegative(list: Keyword[], keyword: Keyword): CheckedUpdate {
  return {
    operation: 'remove_negative',
    targetId: keyword.id,
    apply: () => void list.splice(list.indexOf(keyword), 1),
  };
}

/** Word for word: a negative matches no close variant. */
function blocks({ text, matchType }: Keyword, query: string): boolean {
  const padded = (words: string): string => ` ${words.toLowerCase().replace(/[.-]/g, ' ')} `;
  if (matchType === 'EXACT') return padded(query) === padded(text);
  const parts = matchType === 'PHRASE' ? [text] : text.split(' ');
  return parts.every((part) => padded(query).includes(padded(part)));
}

export interface Term {
  readonly query: string;
  readonly traffic: TrafficProfile;
  /** The first day on which a negative keyword stops it. */
  readonly blockedFrom: number;
}

/** Of a group, or without one of a Performance Max campaign. */
export function termsIn({ campaign }: AtCampaign, group?: Group): Term[] {
  const negatives = [...campaign.negatives, ...(group?.keywords ?? [])].filter(
    ({ negative }) => negative,
  );
  const terms = group
    ? searchTermsOf(group.name, group.keywords)
    : searchTermsOf('tea', [campaign]);
  return terms.map((term) => ({
    ...term,
    blockedFrom: Math.min(
      ...negatives.filter((each) => blocks(each, term.query)).map(({ sinceDay = 0 }) => sinceDay),
    ),
  }));
}
