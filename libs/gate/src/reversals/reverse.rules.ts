import { codeOf, digestOf, type Money, Refusal, type Sentence } from '#libs/kernel';
import type { ApprovalRequest } from '../approvals/approval.events.js';
import type { Approval } from '../approvals/approval.rules.js';
import { say } from '../gate.sentences.js';
import type { Preview } from '../tools/preview.js';
import type { Done, Proposal, Reversal } from '../tools/tool.js';

type Shown = Preview['changes'][number];

/** A reversal, previewed against live state. */
export interface ReverseDraft extends Pick<ApprovalRequest, 'tool' | 'args' | 'proposal'> {
  /** Set if it would overwrite something other than what the change left. */
  readonly changedSince?: Sentence;
}

export const noReverse = (why: string): Refusal =>
  new Refusal(422, 'no_reverse', `This change cannot be taken back from here. ${why}`);

export const doneBy = ({ args, proposal, result }: Approval): Done => ({
  args,
  plan: proposal.plan,
  changes: proposal.preview.changes,
  missedTargets: new Set(result?.missedTargets),
  details: result?.details,
});

const placeOf = ({ field, subject, row }: Shown): string =>
  `${field}/${subject.kind}/${subject.id}/${row}`;

const amountOf = (value: Shown['before'] | undefined): Money | undefined =>
  value && typeof value === 'object'
    ? { amount: value.amount, currency: value.currency }
    : undefined;

/** A value that someone has already put back is not in the live preview, and is no conflict. */
export function changedSince(
  change: Approval,
  reversal: Reversal,
  { preview: { changes }, targets }: Proposal,
): Sentence | undefined {
  if (reversal.changes.length === 0) return undefined;
  const leftAt = new Map(reversal.changes.map((shown) => [placeOf(shown), shown.before]));
  const moved = changes.filter(
    (shown) => digestOf([shown.before]) !== digestOf([leftAt.get(placeOf(shown)) ?? null]),
  );
  const [first] = moved;
  if (!first) {
    // Such as a campaign that was moved to another budget of the same amount.
    const changed = new Set(change.proposal.targets);
    return targets.every((target) => changed.has(target)) ? undefined : say('changed_since');
  }
  if (moved.length > 1) return say('values_changed_since', { count: moved.length });
  const [left, now] = [amountOf(leftAt.get(placeOf(first))), amountOf(first.before)];
  if (!left || !now) return say('changed_since');
  return say('amount_changed_since', { name: first.subject.name, left, now });
}

/** Overwriting someone's later change takes the second look that any high risk does. */
export function withCautions(
  preview: Preview,
  warnings: readonly Sentence[] = [],
  conflict?: Sentence,
): Preview {
  return {
    ...preview,
    warnings: [...warnings.map(({ text }) => text), ...preview.warnings],
    warningCodes: [...warnings.map(codeOf), ...(preview.warningCodes ?? [])],
    risk: conflict
      ? { level: 'high', reasons: [conflict, ...(preview.risk?.reasons ?? [])] }
      : preview.risk,
  };
}
