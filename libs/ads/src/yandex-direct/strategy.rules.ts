import { z } from 'zod';
import { DAY_MS } from '#libs/kernel';
import type { Budget, Campaign } from '../port/campaign.js';
import { microsField } from './wire.js';

const LONGEST_MONTH_DAYS = 31;
// A day may take 35% of a week, and 30% of last week's amount may roll over on top of it.
// A month is then at most four weeks, three such days and one rollover.
const WEEKLY_CEILING_PERCENT = { day: 46n, month: 568n };

const periodSchema = z.object({
  SpendLimit: microsField,
  StartDate: z.iso.date(),
  EndDate: z.iso.date(),
  AutoContinue: z.string(),
});

const blockSchema = z.object({
  WeeklySpendLimit: microsField.nullish(),
  CustomPeriodBudget: periodSchema.nullish(),
  BudgetType: z.string().nullish(),
  AverageCpa: microsField.nullish(),
  Cpa: microsField.nullish(),
  BidCeiling: microsField.nullish(),
});

/** `WB_MAXIMUM_CLICKS` keeps its settings in `WbMaximumClicks`. */
const blockName = (type: string): string =>
  type.toLowerCase().replace(/(?:^|_)(.)/g, (_match, letter: string) => letter.toUpperCase());

const sideSchema = z
  .looseObject({ BiddingStrategyType: z.string() })
  .transform((side) => ({
    type: side.BiddingStrategyType,
    block: side[blockName(side.BiddingStrategyType)] ?? {},
  }))
  .pipe(
    z.object({ type: z.string(), block: blockSchema }) as z.ZodType<
      Side,
      { type: string; block: {} }
    >,
  );

export const strategySchema = z.object({ Search: sideSchema, Network: sideSchema });

type Block = z.infer<typeof blockSchema>;
type Side = { readonly type: string; readonly block: Block };
export type BudgetPeriod = z.infer<typeof periodSchema>;
export type Strategy = z.infer<typeof strategySchema>;
export type SideName = keyof Strategy;

interface Lever {
  readonly kind: NonNullable<Campaign['strategyBid']>['kind'];
  readonly field: 'AverageCpa' | 'Cpa' | 'BidCeiling';
}

const CLICK_CAP: Lever = { kind: 'click_cap', field: 'BidCeiling' };
const LEVERS: Readonly<Record<string, Lever>> = {
  AVERAGE_CPA: { kind: 'target_cpa', field: 'AverageCpa' },
  PAY_FOR_CONVERSION: { kind: 'target_cpa', field: 'Cpa' },
  WB_MAXIMUM_CLICKS: CLICK_CAP,
  WB_MAXIMUM_CONVERSION_RATE: CLICK_CAP,
  AVERAGE_CPA_MULTIPLE_GOALS: CLICK_CAP,
};

const SIDES: readonly SideName[] = ['Search', 'Network'];

export const describeStrategy = ({ Search, Network }: Strategy): string =>
  `search: ${Search.type}, network: ${Network.type}`;

export const daysIn = ({ StartDate, EndDate }: BudgetPeriod): number =>
  Math.max(1, (Date.parse(EndDate) - Date.parse(StartDate)) / DAY_MS + 1);

/** A period that renews itself can be spent several times in one month. */
function periodCeiling(period: BudgetPeriod): Budget['ceilingPercent'] {
  const renewals = Math.ceil((LONGEST_MONTH_DAYS - 1) / daysIn(period));
  return { day: 100n, month: 100n * BigInt(period.AutoContinue === 'YES' ? renewals + 1 : 1) };
}

export interface HeldBudget {
  readonly side: SideName;
  readonly amount: Omit<Budget, 'id'>;
  readonly dates?: BudgetPeriod;
}

export function budgetIn(strategy: Strategy): HeldBudget | undefined {
  for (const side of SIDES) {
    const {
      WeeklySpendLimit: weekly,
      CustomPeriodBudget: dates,
      BudgetType,
    } = strategy[side].block;
    if (dates && BudgetType !== 'WEEKLY_BUDGET') {
      const ceilingPercent = periodCeiling(dates);
      return {
        side,
        dates,
        amount: { period: 'lifetime', micros: dates.SpendLimit, ceilingPercent },
      };
    }
    if (weekly) {
      const ceilingPercent = WEEKLY_CEILING_PERCENT;
      return {
        side,
        amount: { period: 'weekly', micros: weekly, ceilingPercent, restartsWeek: true },
      };
    }
  }
  return undefined;
}

/** The one amount that steers an automatic strategy. */
export function leverIn(
  strategy: Strategy,
): (Lever & { readonly side: SideName; readonly micros: bigint }) | undefined {
  for (const side of SIDES) {
    const { type, block } = strategy[side];
    const lever = LEVERS[type];
    if (lever) return { ...lever, side, micros: block[lever.field] ?? 0n };
  }
  return undefined;
}

/** Where keyword bids count. With both sides manual, it is the search bid that is shown and set. */
export function manualSideOf(strategy: Strategy | undefined): SideName | undefined {
  if (strategy?.Search.type === 'HIGHEST_POSITION') return 'Search';
  return strategy?.Network.type === 'MAXIMUM_COVERAGE' ? 'Network' : undefined;
}

/** Yandex demands both types with any edit, and would switch to them: `strategy` must be fresh. */
export function editStrategy(strategy: Strategy, edited: SideName, fields: Block): object {
  return Object.fromEntries(
    SIDES.map((side) => {
      const { type } = strategy[side];
      return [
        side,
        { BiddingStrategyType: type, ...(side === edited && { [blockName(type)]: fields }) },
      ];
    }),
  );
}
