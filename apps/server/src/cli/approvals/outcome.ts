import type { ApprovalView } from '#libs/gate';
import { shortId } from './approvals-api.js';
import { tallyOf } from './plan.js';

export const isPartial = ({ result }: ApprovalView): boolean => result?.code === 'partly_applied';

/** Where an approval stands, for a person. */
export function outcomeText(approval: ApprovalView): string {
  const { items, result } = approval;
  const tally =
    items && approval.decision?.outcome === 'approved' ? ` Items: ${tallyOf(items)}.` : '';
  const detail = `${result?.message ?? ''}${tally}`;
  switch (approval.status) {
    case 'pending':
      return approval.votes?.given
        ? 'It has 1 of 2 approvals, and waits for a second person.'
        : 'It waits for a decision.';
    case 'approved':
    case 'executing':
      return `It is approved, and the server will make the change by itself. ${approval.heldBecause ?? ''}`;
    case 'unknown':
      return (
        'The outcome is unknown: the write was sent, and may or may not have landed. It will not ' +
        'be sent again. Look on the platform, and then run: ' +
        `countersign approvals settle ${shortId(approval)} succeeded (or failed)`
      );
    case 'succeeded':
      return `${isPartial(approval) ? 'Only a part of it was applied' : 'It succeeded'}. ${detail}`;
    case 'failed':
      return `It failed, and nothing was changed. ${detail}`;
    case 'stale':
      return `It went stale, and nothing was changed. ${detail}`;
    case 'rejected':
      return `It was rejected, and nothing was changed. The agent is told: ${detail}`;
    case 'expired':
      return `It expired, and nothing was changed. ${detail}`;
    case 'cancelled':
      return `It was cancelled, and nothing was changed. ${detail}`;
  }
}
