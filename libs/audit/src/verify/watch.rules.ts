import type { Approval, ApprovalRequest } from '#libs/gate';
import type { Actor } from '#libs/kernel';
import type { Grant } from './authorities/authority.js';
import type { Known } from './known.rules.js';

/** No freeze holds the night watch's request, so it may be nothing but a pause. */
export function faultInWatchRequest(
  { actor, data }: { readonly actor: Actor; readonly data: ApprovalRequest },
  { isWatchOn }: Known,
): string | undefined {
  if (actor.type !== 'system' || data.keyId !== null) return "passes for the night watch's";
  if (!isWatchOn) return 'comes from the night watch, which was off';
  const isPause = data.tool === 'manage_campaign' && data.args['action'] === 'pause';
  return isPause ? undefined : 'comes from the night watch, and is not a pause';
}

export function faultInWatchGrant({ origin }: Approval, { data }: Grant): string | undefined {
  const isUnasked = data.memberId === null || data.under !== undefined;
  return origin?.kind === 'watch' && isUnasked
    ? 'comes from the night watch, and no person approved it'
    : undefined;
}
