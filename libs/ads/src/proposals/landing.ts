import type { Landing, SendOutcome } from '#libs/gate';
import type { JsonObject } from '#libs/kernel';
import type { BidsChange, Landed } from '../port/change.js';
import type { Sent } from '../port/platform.js';
import { bidTargetName, inArgumentRows, type Plan, type RowOutcome } from './plan.js';
import { clip, firstOf, SENTENCE_BYTES } from './wording.js';

// What needs attention comes first, where a reader of a long list will see it.
const OUTCOMES = ['failed', 'skipped', 'applied', 'unchanged'] as const;

const MAX_UNSEEN_NAMED = 20;

const STEP_WORDS = { applied: 'done', not_applied: 'not done', unknown: 'outcome unknown' };

function rowOutcomes(
  plan: Plan,
  { bids }: BidsChange,
  whyFailed: (place: number) => string | undefined,
): RowOutcome[] {
  const sent = bids.map(({ micros: _, ...ids }, place): RowOutcome => {
    const row = { index: plan.rows?.[place]?.index ?? place, ...ids };
    const message = whyFailed(place);
    if (message === undefined) return { ...row, outcome: 'applied' };
    const reason = clip(inArgumentRows(plan, message), SENTENCE_BYTES);
    return { ...row, outcome: 'failed', reason };
  });
  const all = [...sent, ...(plan.leftOut ?? [])];
  return OUTCOMES.flatMap((outcome) => all.filter((row) => row.outcome === outcome));
}

const countsOf = (rows: readonly RowOutcome[]): Record<RowOutcome['outcome'], number> => {
  const counts = { applied: 0, skipped: 0, failed: 0, unchanged: 0 };
  for (const { outcome } of rows) counts[outcome] += 1;
  return counts;
};

function bidsLanding(plan: Plan, change: BidsChange, landed: Landed): Landing {
  const { failedRows = [], ...rest } = landed;
  const messages = new Map(failedRows.map(({ index, message }) => [index, message]));
  const rows = rowOutcomes(plan, change, (place) => messages.get(place));
  const counts = countsOf(rows);
  const details: JsonObject = { ...rest, counts, rows };
  const { applied, skipped, failed } = counts;
  const [first] = rows;
  if (!first || skipped + failed === 0) return { details };
  return {
    details,
    shortfall:
      `Changed ${applied} of ${applied + skipped + failed} bids: ${failed} failed, ${skipped} skipped as stale. ` +
      `result.details.rows gives each reason, such as bids.${first.index}: ${first.reason}`,
    unappliedTargets: rows
      .filter(({ outcome }) => outcome === 'failed')
      .map((row) => bidTargetName(plan.accountId, change.campaignId, row)),
  };
}

function stepsShortfall({ steps = [] }: Landed): string | undefined {
  if (steps.every(({ outcome }) => outcome === 'applied')) return undefined;
  const told = steps.map(
    ({ name, outcome, message }) =>
      `${name}: ${STEP_WORDS[outcome]}${message ? ` (${clip(message, SENTENCE_BYTES)})` : ''}`,
  );
  return `Not every step landed. ${told.join('; ')}. Do not send it again: a person must finish it on the platform.`;
}

const toLanding = (plan: Plan, landed: Landed): Landing =>
  plan.change.kind === 'bids'
    ? bidsLanding(plan, plan.change, landed)
    : { details: landed, shortfall: stepsShortfall(landed) };

/** From a later read. A row that still shows its old value may yet land, so it has not failed. */
export function toShownLanding(plan: Plan, landed: Landed): Landing {
  const landing = toLanding(plan, landed);
  const unseen = landed.failedRows?.map(({ index }) => inArgumentRows(plan, `bids.${index}`)) ?? [];
  if (unseen.length === 0) return landing;
  const named = firstOf(unseen, MAX_UNSEEN_NAMED).join(', ');
  const shortfall = `The platform shows the new amount of every bid except ${named}, which may not have been sent.`;
  return { ...landing, shortfall };
}

export function toSendOutcome(plan: Plan, sent: Sent): SendOutcome {
  if (sent.outcome === 'applied') return { outcome: 'applied', ...toLanding(plan, sent.landed) };
  if (sent.outcome === 'unknown') return { ...sent, message: inArgumentRows(plan, sent.message) };
  if (sent.outcome !== 'failed' || plan.change.kind !== 'bids') return sent;
  const { failedRows = [], ...rest }: Landed = sent.details ?? {};
  const messages = new Map(failedRows.map(({ index, message }) => [index, message]));
  const rows = rowOutcomes(plan, plan.change, (place) => messages.get(place) ?? sent.message);
  return {
    outcome: 'failed',
    message: inArgumentRows(plan, sent.message),
    details: { ...rest, counts: countsOf(rows), rows },
  };
}
