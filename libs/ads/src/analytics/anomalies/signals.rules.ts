import { groupBy, sum } from '#libs/kernel';
import { weekdayOf, WEEKDAYS } from '../days.rules.js';
import { type Observation, usualValues } from './baseline.rules.js';

export type Kind = (typeof KINDS)[number];

/** One day of a campaign or account. Spend is in micros, as a number since it feeds estimates. */
export interface Day {
  readonly day: number;
  readonly impressions: number;
  readonly clicks: number;
  readonly spend: number;
  readonly conversions: number | null;
}

/** A day as counts that can be tested, and as what a finding tells. */
export interface Measured extends Observation {
  readonly of: Day;
  /** What the kind's own measure should have been: impressions, spend or conversions. */
  readonly usual: number;
  /** The spend that is at stake that day, in micros. It may be negative. */
  readonly stake: number;
}

/** Undefined for a day that says nothing about the kind. */
export type Measure = (day: Day) => Measured | undefined;

export interface Threshold {
  /** The actual count must be beyond this multiple of the expected one: below it, if under 1. */
  readonly ratio: number;
  /** And this many standard deviations away. Traffic strays further up than down by chance. */
  readonly minSurprise: number;
}

/** An episode that overlaps one of an earlier kind here is taken as its effect. */
export const KINDS = ['delivery_collapse', 'cpc_jump', 'spend_spike', 'conversion_drop'] as const;

export const THRESHOLDS: Readonly<Record<Kind, Threshold>> = {
  delivery_collapse: { ratio: 0.35, minSurprise: 4.3 },
  cpc_jump: { ratio: 1.5, minSurprise: 4.5 },
  spend_spike: { ratio: 2, minSurprise: 4.9 },
  conversion_drop: { ratio: 0.5, minSurprise: 3.9 },
};

// Prices of single clicks scatter by over half their mean, so each is as good as three counts.
const COUNTS_PER_CLICK = 3;
// A weekday's own conversion rate counts for half once it rests on this many conversions.
const WEEKDAY_PRIOR_CONVERSIONS = 30;
const MIN_CONVERSIONS = 10;

const usualOf = (days: readonly Day[], valueOf: (day: Day) => number): ((day: number) => number) =>
  usualValues(days.map((each) => ({ day: each.day, value: valueOf(each) })));

function conversionDrop(history: readonly Day[]): Measure {
  // Once a series has had a value, a day without one counts: Yandex writes no zeros.
  const since = history.find(({ conversions }) => conversions !== null)?.day ?? Infinity;
  const tracked = history.filter(({ day }) => day >= since);
  const conversionsIn = (days: readonly Day[]): number => sum(days, (day) => day.conversions ?? 0);
  const clicksIn = (days: readonly Day[]): number => sum(days, ({ clicks }) => clicks);
  if (conversionsIn(tracked) < MIN_CONVERSIONS || clicksIn(tracked) === 0) return () => undefined;
  const priorClicks = (WEEKDAY_PRIOR_CONVERSIONS * clicksIn(tracked)) / conversionsIn(tracked);
  const byWeekday = groupBy(tracked, ({ day }) => weekdayOf(day));
  const rates = WEEKDAYS.map((weekday) => {
    const alike = byWeekday.get(weekday) ?? [];
    return (conversionsIn(alike) + WEEKDAY_PRIOR_CONVERSIONS) / (clicksIn(alike) + priorClicks);
  });
  return (of) => {
    const { day, clicks, spend } = of;
    if (day < since || clicks === 0) return undefined;
    const conversions = of.conversions ?? 0;
    const usual = clicks * (rates[weekdayOf(day)] ?? 0);
    return {
      of,
      actual: conversions,
      expected: usual,
      usual,
      stake: spend * (1 - conversions / usual),
    };
  };
}

/** What each kind of fault is measured against, learnt from the days on which a series delivered. */
export function measuresOf(history: readonly Day[]): Record<Kind, Measure> {
  const clicked = history.filter(({ clicks, spend }) => clicks > 0 && spend > 0);
  const usualImpressions = usualOf(history, ({ impressions }) => impressions);
  const usualSpend = usualOf(history, ({ spend }) => spend);
  const usualCpc = usualOf(clicked, ({ spend, clicks }) => spend / clicks);
  // Spend is counted in clicks' worth, so that a few dear clicks are not a spike.
  const spendPerCount =
    sum(history, ({ spend }) => spend) /
    sum(history, ({ clicks, spend }) => (spend > 0 ? Math.max(1, clicks) : 0));

  const collapse: Measure = (of) => {
    const { day, impressions, spend } = of;
    const usual = usualImpressions(day);
    if (usual <= 0) return undefined;
    return { of, actual: impressions, expected: usual, usual, stake: usualSpend(day) - spend };
  };
  const cpcJump: Measure = (of) => {
    const { day, clicks, spend } = of;
    const usual = clicks * usualCpc(day);
    if (usual <= 0) return undefined;
    const expected = clicks * COUNTS_PER_CLICK;
    return { of, actual: (expected * spend) / usual, expected, usual, stake: spend - usual };
  };
  const spike: Measure = (of) => {
    const { day, spend } = of;
    if (!(spendPerCount > 0)) return undefined;
    const usual = usualSpend(day);
    const expected = Math.max(1, usual / spendPerCount);
    return { of, actual: spend / spendPerCount, expected, usual, stake: spend - usual };
  };
  return {
    delivery_collapse: collapse,
    cpc_jump: cpcJump,
    spend_spike: spike,
    conversion_drop: conversionDrop(history),
  };
}
