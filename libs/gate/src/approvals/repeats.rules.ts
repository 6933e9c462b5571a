import { Map } from 'immutable';
import {
  addedThisSpan,
  DAY_MS,
  emptyWindow,
  forget,
  MINUTE_MS,
  recall,
  type Recorded,
  Refusal,
  remember,
  type Window,
} from '#libs/kernel';
import { isPlan } from '../plans/plan.rules.js';
import type { ApprovalEvent, WriteIdentity } from './approval.events.js';
import type { Approval } from './approval.rules.js';

const SUCCESS_REPEATS_FOR_MS = 10 * MINUTE_MS;
// Repeats are free, so nothing else bounds how many of these a looping agent leaves in the state.
const MAX_IDEMPOTENCY_KEYS_A_DAY = 10_000;

// These are most of a busy tenant's snapshot. Each is compared only with the same key's next use,
// so 64 bits tell the two apart.
const startOf = (fingerprint: string): string => fingerprint.slice(0, 16);

/** Enough memory to tell a repeated call from a new write. */
export interface Repeats {
  readonly openByFingerprint: Map<string, string>;
  readonly successByFingerprint: Window<{ approvalId: string; targets: readonly string[] }>;
  readonly lastSuccessByTarget: Window<string>;
  /** By API key, and then by idempotency key. */
  readonly firstUses: Map<string, Window<{ approvalId: string; argsMark: string }>>;
}

export const NO_REPEATS: Repeats = {
  openByFingerprint: Map(),
  successByFingerprint: emptyWindow(SUCCESS_REPEATS_FOR_MS),
  lastSuccessByTarget: emptyWindow(SUCCESS_REPEATS_FOR_MS),
  firstUses: Map(),
};

const KEY_REUSED = new Refusal(
  409,
  'idempotency_key_reused',
  'idempotencyKey: was used in the last day with other arguments. Use a new one for a new write.',
);

const TOO_MANY_KEYS = new Refusal(
  429,
  'too_many_idempotency_keys',
  `idempotencyKey: an API key may use ${MAX_IDEMPOTENCY_KEYS_A_DAY} a day. Keep the same one ` +
    'when you retry, or leave it out.',
);

/** The id of the approval that this call repeats, if any. */
export function findRepeat(
  repeats: Repeats,
  { keyId, fingerprint, idempotencyKey }: WriteIdentity,
  nowMs: number,
): string | Refusal | undefined {
  const firstUses = repeats.firstUses.get(keyId);
  if (idempotencyKey !== undefined && firstUses) {
    const first = recall(firstUses, idempotencyKey, nowMs);
    if (first) return first.argsMark === startOf(fingerprint) ? first.approvalId : KEY_REUSED;
    if (addedThisSpan(firstUses, nowMs) >= MAX_IDEMPOTENCY_KEYS_A_DAY) return TOO_MANY_KEYS;
  }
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
  const known = repeats.firstUses.get(keyId) ?? emptyWindow(DAY_MS);
  // Its day runs from the first use, however often it is repeated.
  if (recall(known, idempotencyKey, atMs)) return repeats;
  const first = { approvalId, argsMark: startOf(fingerprint) };
  const firstUses = repeats.firstUses
    .filter(({ rotatedAtMs }) => atMs - rotatedAtMs < 2 * DAY_MS)
    .set(keyId, remember(known, idempotencyKey, first, atMs));
  return { ...repeats, firstUses };
}

export function evolveRepeats(
  repeats: Repeats,
  approval: Approval,
  { type, data, atMs }: Recorded<ApprovalEvent>,
): Repeats {
  const { id: approvalId, proposal } = approval;
  if (type === 'ExecutionSending') {
    // From here on, an earlier success may no longer be what the platform shows.
    const lastSuccessByTarget = proposal.targets.reduce(
      forget<string>,
      repeats.lastSuccessByTarget,
    );
    return { ...repeats, lastSuccessByTarget };
  }
  if (approval.keyId === null) return repeats;
  const { fingerprint } = approval;
  if (type === 'ApprovalRequested') {
    const openByFingerprint = repeats.openByFingerprint.set(fingerprint, approvalId);
    return rememberIdempotencyKey({ ...repeats, openByFingerprint }, approval, approvalId, atMs);
  }
  if (type !== 'ApprovalEnded') return repeats;
  const ended = { ...repeats, openByFingerprint: repeats.openByFingerprint.delete(fingerprint) };
  if (data.status !== 'succeeded') return ended;
  let { lastSuccessByTarget } = repeats;
  // A plan's items land one by one, in its name, and other writes may come between them.
  const author = approval.origin?.kind === 'plan' ? approval.origin.approvalId : approvalId;
  for (const target of isPlan(approval) ? [] : proposal.targets) {
    lastSuccessByTarget = remember(lastSuccessByTarget, target, author, atMs);
  }
  const success = { approvalId, targets: proposal.targets };
  const successByFingerprint = remember(repeats.successByFingerprint, fingerprint, success, atMs);
  return { ...ended, successByFingerprint, lastSuccessByTarget };
}
