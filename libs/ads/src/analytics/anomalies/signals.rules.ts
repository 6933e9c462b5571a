import { weekdayOf } from '../days.rules.js';
import { groupBy } from '../sums.rules.js';
import { type Observation, sum, usualValues } from './baseline.rules.js';

export type Kind = 'delivery_collapse' | 'cpc_jump' | 'spend_spike' | 'conversion_drop';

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
  /** What the kind's own measure should have been: impressions, spend or conversions. */
  readonly usual: number;
  /** The spend that is at stake that day, in micros. It may be negative. */
  readonly stake: number;
}

export interface Signal {
  readonly kind: Kind;
  /** The actual count must be beyond this multiple of the expected one: below it, if under 1. */
  readonly ratio: number;
  /** A day that is not over can show too much, but never too little. */
  readonly judgesToday: boolean;
  /** Undefined for a day that says nothing about this kind. */
  readonly measure: (day: Day) => Measured | undefined;
}

// Prices of single clicks scatter by about half their mean, so each is as good as four counts.
const COUNTS_PER_CLICK = 4;
// A weekday's own conversion rate counts for half once it rests on this many conversions.
const WEEKDAY_PRIOR_CONVERSIONS = 30;
const MIN_CONVERSIONS = 10;

const usualOf = (days: readonly Day[], valueOf: (day: Day) => number): ((day: number) => number) =>
  usualValues(days.map((each) => ({ day: each.day, value: valueOf(each) })));

function conversionDrop(history: readonly Day[]): Signal['measure'] {
  const tracked = history.filter(({ conversions }) => conversions !== null);
  const conversionsIn = (days: readonly Day[]): number => sum(days, (day) => day.conversions ?? 0);
  const clicksIn = (days: readonly Day[]): number => sum(days, ({ clicks }) => clicks);
  if (conversionsIn(tracked) < MIN_CONVERSIONS || clicksIn(tracked) === 0) return () => undefined;
  const priorClicks = (WEEKDAY_PRIOR_CONVERSIONS * clicksIn(tracked)) / conversionsIn(tracked);
  const byWeekday = groupBy(tracked, ({ day }) => weekdayOf(day));
  return ({ day, clicks, spend, conversions }) => {
    if (conversions === null || clicks === 0) return undefined;
    const alike = byWeekday.get(weekdayOf(day)) ?? [];
    const rate =
      (conversionsIn(alike) + WEEKDAY_PRIOR_CONVERSIONS) / (clicksIn(alike) + priorClicks);
    const usual = clicks * rate;
    return {
      actual: conversions,
      expected: usual,
      usual,
      stake: spend * (1 - conversions / usual),
    };
  };
}

/** What each kind of fault is measured against, learnt from the days on which a series delivered. */
export function signalsOf(history: readonly Day[]): Signal[] {
  const clicked = history.filter(({ clicks, spend }) => clicks > 0 && spend > 0);
  const usualImpressions = usualOf(history, ({ impressions }) => impressions);
  const usualSpend = usualOf(history, ({ spend }) => spend);
  const usualCpc = usualOf(clicked, ({ spend, clicks }) => spend / clicks);
  // Spend is counted in clicks' worth, so that a few dear clicks are not a spike.
  const spendPerCount =
    sum(history, ({ spend }) => spend) /
    sum(history, ({ clicks, spend }) => (spend > 0 ? Math.max(1, clicks) : 0));

  const collapse: Signal['measure'] = ({ day, impressions, spend }) => {
    const usual = usualImpressions(day);
    if (usual <= 0) return undefined;
    return { actual: impressions, expected: usual, usual, stake: usualSpend(day) - spend };
  };
  const cpcJump: Signal['measure'] = ({ day, clicks, spend }) => {
    const usual = clicks * usualCpc(day);
    if (usual <= 0) return undefined;
    const expected = clicks * COUNTS_PER_CLICK;
    return { actual: (expected * spend) / usual, expected, usual, stake: spend - usual };
  };
  const spike: Signal['measure'] = ({ day, spend }) => {
    if (!(spendPerCount > 0)) return undefined;
    const usual = usualSpend(day);
    const expected = Math.max(1, usual / spendPerCount);
    return { actual: spend / spendPerCount, expected, usual, stake: spend - usual };
  };
  return [
    { kind: 'delivery_collapse', ratio: 0.35, judgesToday: false, measure: collapse },
    { kind: 'cpc_jump', ratio: 1.5, judgesToday: true, measure: cpcJump },
    { kind: 'spend_spike', ratio: 2, judgesToday: true, measure: spike },
    { kind: 'conversion_drop', ratio: 0.5, judgesToday: false, measure: conversionDrop(history) },
  ];
}
