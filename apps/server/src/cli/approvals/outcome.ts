import type { ApprovalView } from '#libs/gate';
import { shortId } from './approvals-api.js';

// The server's message is worded for agents up to here. What follows is true for people too.
const END_OF_ADVICE_TO_AGENTS = 'get_approval tells the outcome.';

/** What holds an open approval up, such as a freeze or a platform's rate limit. */
export function holdUp({ message, asksBecause }: ApprovalView): string {
  const [, particulars = ''] = message.split(END_OF_ADVICE_TO_AGENTS);
  return particulars.replace(asksBecause ?? '', '').trim();
}

export const isPartial = ({ result }: ApprovalView): boolean => result?.code === 'partly_applied';

/** Where an approval stands, for a person. */
export function outcomeText(approval: ApprovalView): string {
  const detail = approval.result?.message ?? '';
  switch (approval.status) {
    case 'pending':
      return 'It waits for a decision.';
    case 'approved':
    case 'executing':
      return `It is approved, and the server will make the change by itself. ${holdUp(approval)}`;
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
