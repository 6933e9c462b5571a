import { z } from 'zod';
import { larger, money, type Money, moneySchema, toMicros, totalMicros } from '#libs/kernel';
import type { StoredProposal } from '../approvals/approval.events.js';
import { itemsOf, type PlanItem } from './plan.rules.js';

export const netSchema = z
  .object({
    currency: z.string(),
    cuts: moneySchema.describe('By how much daily budgets fall, a pause counting as a fall to 0.'),
    rises: moneySchema.describe('By how much they rise. A weekly budget counts as a seventh.'),
    perDay: moneySchema.describe('Rises less cuts. Negative if the plan saves.'),
    exposure: moneySchema.describe("The sum of the items' known exposures. Cuts add to it too."),
    worstCase: z
      .object({ day: moneySchema, month: moneySchema, restOfMonth: moneySchema })
      .nullable()
      .describe("Of the items' known worst cases. Items that spend from one budget count once."),
  })
  .meta({ id: 'NetEffect' });

export type Net = z.infer<typeof netSchema>;
type WorstCase = NonNullable<Net['worstCase']>;

/** The item's worst case, as of the moment that the caller means. */
type WorstCaseOf = (item: PlanItem) => WorstCase | null;

const currencyOf = ({ proposal: { preview } }: PlanItem): string | undefined =>
  (preview.exposure ?? preview.worstCase?.day)?.currency;

/** It will be taken back, so it must not seem to pay for a rise that stays. */
export const isTemporaryCut = ({ proposal }: PlanItem): boolean =>
  Boolean(proposal.isCut && proposal.preview.revert);

/** One change for each limit, though one item may set it and another switch it on or off. */
function dailyChanges(items: readonly PlanItem[]): bigint[] {
  const byLimit = new Map<string, [before: bigint, after: bigint]>();
  const counted = items.filter((item) => !isTemporaryCut(item));
  for (const limit of counted.flatMap(({ footprint }) => footprint?.dailyLimits ?? [])) {
    const [before, after] = [BigInt(limit.beforeMicros), BigInt(limit.afterMicros)];
    const [otherBefore, otherAfter] = byLimit.get(limit.target) ?? [before, after];
    byLimit.set(limit.target, [
      before < otherBefore ? before : otherBefore,
      after === 0n || otherAfter === 0n ? 0n : larger(after, otherAfter),
    ]);
  }
  return [...byLimit.values()].map(([before, after]) => after - before);
}

function worstCaseOfAll(
  items: readonly PlanItem[],
  currency: string,
  worstCaseOf: WorstCaseOf,
): WorstCase | null {
  const known = items.flatMap((item) => {
    const worstCase = worstCaseOf(item);
    return worstCase ? { pool: item.footprint?.spendsFrom.join() || item, worstCase } : [];
  });
  const total = (span: keyof WorstCase): Money => {
    const byPool = new Map<unknown, bigint>();
    for (const { pool, worstCase } of known) {
      byPool.set(pool, larger(byPool.get(pool) ?? 0n, toMicros(worstCase[span].amount)));
    }
    return money(totalMicros([...byPool.values()]), currency);
  };
  if (known.length === 0) return null;
  return { day: total('day'), month: total('month'), restOfMonth: total('restOfMonth') };
}

/** One entry for each currency. None is ever converted. */
export function netOf(all: readonly PlanItem[], worstCaseOf: WorstCaseOf): Net[] {
  const currencies = new Set(all.flatMap((item) => currencyOf(item) ?? []));
  return [...currencies].sort().map((currency) => {
    const items = all.filter((item) => currencyOf(item) === currency);
    const changes = dailyChanges(items);
    const exposures = items.map(({ proposal }) => proposal.preview.exposure?.amount ?? '0');
    return {
      currency,
      cuts: money(-totalMicros(changes.filter((change) => change < 0n)), currency),
      rises: money(totalMicros(changes.filter((change) => change > 0n)), currency),
      perDay: money(totalMicros(changes), currency),
      exposure: money(totalMicros(exposures.map(toMicros)), currency),
      worstCase: worstCaseOfAll(items, currency, worstCaseOf),
    };
  });
}

/** What a write puts at stake: for a plan, a sum for each currency. Undefined if any of it is unknown. */
export function exposuresOf(write: { readonly proposal: StoredProposal }): Money[] | undefined {
  const { exposure } = write.proposal.preview;
  if (exposure) return [exposure];
  const items = itemsOf(write);
  const isKnown = items.length > 0 && items.every(({ proposal }) => proposal.preview.exposure);
  return isKnown ? netOf(items, () => null).map((net) => net.exposure) : undefined;
}
