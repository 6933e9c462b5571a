import { money, sum, totalMicros } from '#libs/kernel';
import { type AccountDays, datesOf } from '../days.rules.js';
import { priceMicros, rounded, shown } from '../figures.rules.js';
import { stakeOf } from './episodes.rules.js';
import type { Finding } from './findings.rules.js';

// An estimate is given to a hundredth of the currency.
const ESTIMATE_STEP_MICROS = 10_000;
// Platforms go on adding conversions to a day for about this long.
const SETTLING_DAYS = 3;

const estimate = (micros: number): bigint =>
  BigInt(Math.round(micros / ESTIMATE_STEP_MICROS)) * BigInt(ESTIMATE_STEP_MICROS);

export const stakeMicros = (finding: Finding): bigint => estimate(stakeOf(finding));

type Value = number | bigint | null;

const hasNoConversionValue = ({ days }: Finding): boolean =>
  days.every(({ of }) => of.conversions === null);

function comparisonOf(finding: Finding): [metric: string, expected: Value, actual: Value] {
  const { kind, days } = finding;
  const usual = sum(days, (day) => day.usual);
  const actual = sum(days, (day) => day.actual);
  const spentMicros = totalMicros(days.map(({ of }) => BigInt(of.spend)));
  const clicks = sum(days, ({ of }) => of.clicks);
  switch (kind) {
    case 'spend_spike':
      return ['spend', estimate(usual), spentMicros];
    case 'cpc_jump':
      return ['cpc', priceMicros(estimate(usual), clicks), priceMicros(spentMicros, clicks)];
    case 'delivery_collapse':
      return ['impressions', Math.round(usual), actual];
    case 'conversion_drop':
      return [
        'conversions',
        Number(usual.toFixed(1)),
        hasNoConversionValue(finding) ? null : rounded(actual),
      ];
  }
}

function cautionOn(finding: Finding, today: number): string | undefined {
  if (finding.kind !== 'conversion_drop') return undefined;
  const cautions = [
    hasNoConversionValue(finding) &&
      'The platform gives no conversion value for these days: there were none, or tracking stopped.',
    finding.first >= today - SETTLING_DAYS && 'Conversions for these days may still arrive.',
  ];
  return cautions.filter(Boolean).join(' ') || undefined;
}

export function findingView(finding: Finding, range: AccountDays, currency: string): object {
  const { last, isOpen, alsoSeen, campaignsAffected } = finding;
  const [metric, expected, actual] = comparisonOf(finding);
  return {
    ...datesOf(finding),
    // A range in the past cannot tell what became of a fault that reaches its end.
    ongoing: isOpen && range.last < range.today - 1 ? null : isOpen,
    partial: last === range.today || undefined,
    metric,
    expected: shown(expected, currency),
    actual: shown(actual, currency),
    moneyAtStake: money(stakeMicros(finding), currency),
    alsoSeen: alsoSeen.length > 0 ? alsoSeen : undefined,
    campaignsAffected,
    caution: cautionOn(finding, range.today),
  };
}
