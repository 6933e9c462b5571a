import { groupBy } from '#libs/kernel';
import { type Matcher, matcherOf } from '../../negatives/matching.rules.js';
import type { MetricsRow } from '../../port/metrics.js';
import type { Dialect, Negative } from '../../port/negatives.js';
import { byCampaign, sumCampaign, type Sums } from '../sums.rules.js';

/** One query in one campaign, through whichever groups it came. */
export interface Term {
  readonly campaignId: string;
  readonly query: string;
  readonly rows: readonly MetricsRow[];
  readonly sums: Sums;
}

export function termsOf(rows: readonly MetricsRow[]): Term[] {
  return [...byCampaign(rows)].flatMap(([campaignId, ofCampaign]) => {
    const whole = sumCampaign(ofCampaign);
    return [...groupBy(ofCampaign, ({ query = '' }) => query)].map(([query, ofQuery]) => {
      const sums = sumCampaign(ofQuery, whole);
      // Where the campaign counts conversions, a query with no value has none.
      if (whole.conversions !== null) sums.conversions ??= 0;
      return { campaignId, query, rows: ofQuery, sums };
    });
  });
}

export type Blocker = Pick<Negative, 'text' | 'groupId'>;

/** Gives a negative that blocks a term, if the term is blocked in every group that it came through. */
export function blockersOf(
  dialect: Dialect,
  negatives: readonly Negative[],
): (term: Term) => Blocker | undefined {
  const lists = groupBy(negatives, ({ campaignId, groupId }) => `${campaignId} ${groupId}`);
  const matchers = new Map<string, Matcher>();
  for (const [place, list] of lists) {
    const texts = list.map(({ text }) => text);
    matchers.set(place, matcherOf(dialect, texts, 'surely'));
  }
  return ({ campaignId, query, rows }) => {
    const blockers = rows.map((row) => {
      for (const groupId of [undefined, row.groupId]) {
        const text = matchers.get(`${campaignId} ${groupId}`)?.(query, row.keyword);
        if (text !== undefined) return { text, groupId };
      }
      return undefined;
    });
    return blockers.includes(undefined) ? undefined : blockers[0];
  };
}
