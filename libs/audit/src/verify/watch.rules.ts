import type { Approval, ApprovalRequest } from '#libs/gate';
import type { Actor } from '#libs/kernel';
import type { Grant } from './authorities/authority.js';
import type { Known } from './known.rules.js';

const isPause = ({ tool, args }: ApprovalRequest): boolean =>
  tool === 'manage_campaign' && args['action'] === 'pause';

/** One approver is enough for it, unless an edit has made it something else. */
export const isWatchPause = (approval: Approval): boolean =>
  approval.origin?.kind === 'watch' && isPause(approval) && !approval.proposal.preview.revert;

/** No freeze holds the night watch's request, so it may be nothing but a pause. */
export function faultInWatchRequest(
  { actor, data }: { readonly actor: Actor; readonly data: ApprovalRequest },
  { isWatchOn }: Known,
): string | undefined {
  if (actor.type !== 'system' || data.keyId !== null) return "passes for the night watch's";
  if (!isWatchOn) return 'comes from the night watch, which was off';
  return isPause(data) ? undefined : 'comes from the night watch, and is not a pause';
}

export function faultInWatchGrant({ origin }: Approval, { data }: Grant): string | undefined {
  const isUnasked = data.memberId === null || data.under !== undefined;
  return origin?.kind === 'watch' && isUnasked
    ? 'comes from the night watch, and no person approved it'
    : undefined;
}
