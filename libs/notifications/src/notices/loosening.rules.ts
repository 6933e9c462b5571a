import type { Policy } from '#libs/gate';
import { toMicros } from '#libs/kernel';
import type { Loosening } from './notice.js';

type Allowance = Policy['allowances'][number];

const allowsMore = (before: Allowance, after: Allowance): boolean =>
  toMicros(after.threshold) > toMicros(before.threshold) ||
  toMicros(after.dailyCap) > toMicros(before.dailyCap) ||
  after.maxStepPercent > before.maxStepPercent;

function fewerApprovers(
  { twoApprovers: before }: Policy,
  { twoApprovers: after }: Policy,
): Loosening[] {
  if (!before) return [];
  if (!after) return [{ code: 'two_approvers_ended' }];
  return after.flatMap(({ currency, above }): Loosening[] => {
    // In a currency that was not listed, everything took two.
    const earlier = before.find((each) => each.currency === currency);
    if (earlier && toMicros(above) <= toMicros(earlier.above)) return [];
    return [{ code: 'one_approver_up_to', limit: { amount: above, currency } }];
  });
}

/** Whatever the new policy allows that the old one did not, even if it is stricter elsewhere. */
export function looseningsOf(before: Policy, after: Policy): Loosening[] {
  const changes = after.allowances.flatMap((allowance): Loosening[] => {
    const { currency, threshold, dailyCap, maxStepPercent } = allowance;
    const earlier = before.allowances.find((each) => each.currency === currency);
    if (earlier && !allowsMore(earlier, allowance)) return [];
    return [
      {
        code: earlier ? 'allowance_raised' : 'allowance_added',
        threshold: { amount: threshold, currency },
        dailyCap: { amount: dailyCap, currency },
        maxStepPercent,
      },
    ];
  });
  changes.push(...fewerApprovers(before, after));
  const maxPerDay = after.unaskedCuts?.maxPerDay ?? 0;
  if (maxPerDay > (before.unaskedCuts?.maxPerDay ?? 0))
    changes.push({ code: 'cuts_unasked', maxPerDay });
  const seconds = after.approvalTtlSeconds;
  return seconds > before.approvalTtlSeconds
    ? [...changes, { code: 'waiting_longer', seconds }]
    : changes;
}
