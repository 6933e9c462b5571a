import { Map } from 'immutable';
import {
  DAY_MS,
  emptyWindow,
  MINUTE_MS,
  recall,
  type Recorded,
  Refusal,
  remember,
  type Window,
} from '#libs/kernel';
import type { ApprovalEvent, WriteIdentity } from './approval.events.js';
import type { Approval } from './approval.rules.js';

const SUCCESS_REPEATS_FOR_MS = 10 * MINUTE_MS;

/** Enough memory to tell a repeated call from a new write. */
export interface Repeats {
  readonly openByFingerprint: Map<string, string>;
  readonly successByFingerprint: Window<{ approvalId: string; targets: readonly string[] }>;
  readonly lastSuccessByTarget: Window<string>;
  readonly byIdempotencyKey: Window<{ approvalId: string; fingerprint: string }>;
}

export const NO_REPEATS: Repeats = {
  openByFingerprint: Map(),
  successByFingerprint: emptyWindow(SUCCESS_REPEATS_FOR_MS),
  lastSuccessByTarget: emptyWindow(SUCCESS_REPEATS_FOR_MS),
  byIdempotencyKey: emptyWindow(DAY_MS),
};

const KEY_REUSED = new Refusal(
  409,
  'idempotency_key_reused',
  'idempotencyKey: was used in the last day with other arguments. Use a new one for a new write.',
);

/** The id of the approval that this call repeats, if any. */
export function findRepeat(
  repeats: Repeats,
  { keyId, fingerprint, idempotencyKey }: WriteIdentity,
  nowMs: number,
): string | Refusal | undefined {
  const first = idempotencyKey && recall(repeats.byIdempotencyKey, keyId + idempotencyKey, nowMs);
  if (first) return first.fingerprint === fingerprint ? first.approvalId : KEY_REUSED;
  const open = repeats.openByFingerprint.get(fingerprint);
  if (open) return open;
  const success = recall(repeats.successByFingerprint, fingerprint, nowMs);
  const stillStands = success?.targets.every(
    (target) => recall(repeats.lastSuccessByTarget, target, nowMs) === success.approvalId,
  );
  return stillStands ? success?.approvalId : undefined;
}

export function rememberIdempotencyKey(
  repeats: Repeats,
  { keyId, fingerprint, idempotencyKey }: WriteIdentity,
  approvalId: string,
  atMs: number,
): Repeats {
  if (idempotencyKey === undefined) return repeats;
  const name = keyId + idempotencyKey;
  // Its day runs from the first use, however often it is repeated.
  if (recall(repeats.byIdempotencyKey, name, atMs)) return repeats;
  const first = { approvalId, fingerprint };
  return { ...repeats, byIdempotencyKey: remember(repeats.byIdempotencyKey, name, first, atMs) };
}

export function evolveRepeats(
  repeats: Repeats,
  approval: Approval,
  { type, data, atMs }: Recorded<ApprovalEvent>,
): Repeats {
  const { id: approvalId, fingerprint, proposal } = approval;
  if (type === 'ApprovalRequested') {
    const openByFingerprint = repeats.openByFingerprint.set(fingerprint, approvalId);
    return rememberIdempotencyKey({ ...repeats, openByFingerprint }, approval, approvalId, atMs);
  }
  if (type !== 'ApprovalEnded') return repeats;
  const ended = { ...repeats, openByFingerprint: repeats.openByFingerprint.delete(fingerprint) };
  if (data.status !== 'succeeded') return ended;
  let { lastSuccessByTarget } = repeats;
  for (const target of proposal.targets) {
    lastSuccessByTarget = remember(lastSuccessByTarget, target, approvalId, atMs);
  }
  const success = { approvalId, targets: proposal.targets };
  const successByFingerprint = remember(repeats.successByFingerprint, fingerprint, success, atMs);
  return { ...ended, successByFingerprint, lastSuccessByTarget };
}
