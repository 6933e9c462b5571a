import { groupBy, type Money, money, plainText, type Sentence } from '#libs/kernel';
import { rounded } from '../analytics/figures.rules.js';
import { compare } from '../analytics/ranking.rules.js';
import { addUp, sumCampaign } from '../analytics/sums.rules.js';
import { say } from '../port/ad.sentences.js';
import type { Keyword } from '../port/campaign.js';
import type { MetricsRow } from '../port/metrics.js';
import type { Dialect } from '../port/negatives.js';
import { clip } from '../proposals/wording.js';
import { matcherOf, yields } from './matching.rules.js';

export const LOOK_BACK_DAYS = 90;
const MAX_NAMED = 10;
const TEXT_BYTES = 200;

/** What lies where the negatives would apply. */
export interface Reach {
  readonly terms: readonly MetricsRow[];
  readonly activeKeywords: readonly Keyword[];
  /** Of the whole campaign: a platform may give no value for a query that has none. */
  readonly countsConversions: boolean;
}

export interface Impact {
  readonly warnings: Sentence[];
  readonly risks: Sentence[];
}

/** A stranger typed it, so it cannot close the quotation that it stands in. */
const quotable = (text: string): string =>
  clip(plainText(text).replace(/[“”«»]/g, "'"), TEXT_BYTES);

function firstFew(
  sentences: readonly Sentence[],
  more: 'more_warnings' | 'blocks_more_queries' = 'more_warnings',
): Sentence[] {
  const count = sentences.length - MAX_NAMED;
  return [...sentences.slice(0, MAX_NAMED), ...(count > 0 ? [say(more, { count })] : [])];
}

function onQueries(dialect: Dialect, phrases: string[], reach: Reach, currency: string): Impact {
  const blocker = matcherOf(dialect, phrases, 'possibly');
  const hits = reach.terms.flatMap((row) => {
    const phrase = blocker(row.query ?? '', row.keyword);
    return phrase === undefined ? [] : { row, phrase };
  });
  const blocked = [...groupBy(hits, ({ row }) => row.query ?? '')].map(([query, alike]) => ({
    query,
    phrase: alike[0].phrase,
    sums: sumCampaign(alike.map(({ row }) => row)),
  }));
  const days = LOOK_BACK_DAYS;
  if (blocked.length === 0) return { warnings: [say('blocks_nothing', { days })], risks: [] };

  const totalOf = (terms: typeof blocked): { count: number; conversions: number; spend: Money } => {
    const { conversions, spendMicros } = addUp(terms.map(({ sums }) => sums));
    const spend = money(spendMicros, currency);
    return { count: terms.length, conversions: rounded(conversions) ?? 0, spend };
  };
  const converting = blocked
    .filter(({ sums }) => sums.conversions)
    .sort((left, right) => compare(right.sums.conversions ?? 0, left.sums.conversions ?? 0));
  const { count, spend } = totalOf(blocked.filter(({ sums }) => !sums.conversions));
  const named = converting.map((term) => {
    const { conversions, spend } = totalOf([term]);
    const [phrase, query] = [quotable(term.phrase), quotable(term.query)];
    return say('blocks_converting_query', { phrase, query, conversions, spend });
  });
  const rest = reach.countsConversions ? 'blocks_waste' : 'blocks_unmeasured';
  return {
    warnings: [
      ...firstFew(named, 'blocks_more_queries'),
      ...(count > 0 ? [say(rest, { days, count, spend })] : []),
    ],
    risks: named.length > 0 ? [say('blocks_conversions', { days, ...totalOf(converting) })] : [],
  };
}

function onKeywords(dialect: Dialect, phrases: string[], { activeKeywords }: Reach): Impact {
  const texts = [...new Set(activeKeywords.map(({ text }) => text))];
  const clashes = (code: 'silences_keyword' | 'yields_to_keyword'): Sentence[] => {
    const isHarmless = code === 'yields_to_keyword';
    const concerned = phrases.filter(
      (phrase) => yields(dialect, dialect.patternOf(phrase)) === isHarmless,
    );
    const blocker = matcherOf(dialect, concerned, isHarmless ? 'surely' : 'possibly');
    return texts.flatMap((keyword) => {
      const phrase = blocker(keyword);
      return phrase ? say(code, { phrase: quotable(phrase), keyword: quotable(keyword) }) : [];
    });
  };
  const silenced = clashes('silences_keyword');
  return {
    warnings: [...firstFew(silenced), ...firstFew(clashes('yields_to_keyword'))],
    risks: silenced.length > 0 ? [say('silences_keywords', { count: silenced.length })] : [],
  };
}

/** What new negatives would have blocked, and the keywords that they run into. */
export function impactOf(
  dialect: Dialect,
  phrases: string[],
  reach: Reach,
  currency: string,
): Impact {
  const parts = [onQueries(dialect, phrases, reach, currency), onKeywords(dialect, phrases, reach)];
  return {
    warnings: parts.flatMap(({ warnings }) => warnings),
    risks: parts.flatMap(({ risks }) => risks),
  };
}
