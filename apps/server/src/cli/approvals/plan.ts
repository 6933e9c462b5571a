import type { ApprovalView } from '#libs/gate';
import { valueText } from './changes.js';

type Item = NonNullable<ApprovalView['items']>[number];

/** So that an item is shown in the same words as the same write would be alone. */
export const asApproval = (plan: ApprovalView, { tool, args, preview }: Item): ApprovalView => ({
  ...plan,
  tool,
  args,
  preview,
  items: undefined,
});

export const netLines = ({ landedNet, preview }: ApprovalView): string[] =>
  (landedNet ?? preview.net ?? []).map(({ perDay, cuts, rises, exposure, worstCase }) => {
    const sign = Number(perDay.amount) > 0 ? '+' : '';
    const worst = worstCase
      ? `; worst case ${worstCase.day.amount} in a day, ${worstCase.month.amount} in a month`
      : '';
    return (
      `${sign}${valueText(perDay)} a day (cuts ${cuts.amount}, rises ${rises.amount}); ` +
      `${exposure.amount} at stake${worst}`
    );
  });

export function itemStanding({ status, result }: Item): string {
  if (result?.code === 'partly_applied') return `partly applied: ${result.message}`;
  return result && status !== 'succeeded' ? `${status}: ${result.message}` : status;
}

/** Such as "2 succeeded, 1 failed (item 3), 4 skipped". */
export function tallyOf(items: readonly Item[]): string {
  const nameOf = (item: Item): string => itemStanding(item).replace(/:.*/s, '');
  return [...new Set(items.map(nameOf))]
    .map((name) => {
      const [first, ...others] = items.filter((item) => nameOf(item) === name);
      return `${others.length + 1} ${name}${others.length === 0 ? ` (item ${first?.number})` : ''}`;
    })
    .join(', ');
}

/** Takes the numbers on the card, as in "2" or "2,5". */
export function droppedItems(typed: readonly string[]): { drop: number[] } {
  const words = typed.flatMap((text) => text.split(/[\s,;]+/)).filter(Boolean);
  const wrong = words.find((word) => !/^\d{1,4}$/.test(word));
  if (wrong !== undefined) {
    throw new Error(
      `"${wrong}" is not an item's number. A plan is edited only by dropping items, as in --drop 2,5.`,
    );
  }
  return { drop: words.map(Number) };
}
