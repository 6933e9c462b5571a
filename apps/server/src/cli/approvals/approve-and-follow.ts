import type { ApprovalView } from '#libs/gate';
import { shortId } from './approvals-api.js';
import type { Desk } from './desk.js';
import { RequestError } from './session.js';

// Longer than the server waits for a platform by default.
const WAIT_SECONDS = 20;
const POLL_MS = 200;

/** Gives the approval as it stands once it has an outcome, or once the wait is over. */
export async function approveAndFollow(
  desk: Desk,
  seen: ApprovalView,
  waitSeconds = WAIT_SECONDS,
): Promise<ApprovalView> {
  let approval = await desk.api.decide('approve', seen);
  desk.tell(`Approved ${shortId(seen)}, version ${seen.version}.`);
  const deadlineMs = performance.now() + waitSeconds * 1_000;
  while (['approved', 'executing'].includes(approval.status) && performance.now() < deadlineMs) {
    await desk.pause(POLL_MS);
    try {
      approval = await desk.api.get(seen.id);
    } catch (error) {
      // The approval is on record, so a server that restarts will go on with it.
      if (!(error instanceof RequestError && error.mayPass)) throw error;
    }
  }
  return approval;
}
