import { cancelUnsent, unsentApproval } from '#libs/gate';
import { confinementOf, type Key, memberMay, usableKey } from '#libs/identity';
import { type EventDraft, type Recorded, Refusal } from '#libs/kernel';
import { isRunWithin } from './reach.rules.js';
import { isRunEvent } from './record.rules.js';
import type { Ending, RunEvent } from './run.events.js';
import type { Run, RunsTenant } from './runs.state.js';

// More might not fit in the append that ends many runs at once. The rest stay for a person to decide.
const MAX_WITHDRAWN_AT_ONCE = 256;

const WITHDRAWALS_OF_AUTHORITY = new Set([
  'KeyRevoked',
  'MemberRemoved',
  'MemberRoleChanged',
  'MemberClientsSet',
  'AccountsAssigned',
  'ClientDeleted',
  'ModelEndpointRemoved',
  'TenantRestored',
]);

export const cancelled = (code: string, message: string): Ending => ({
  status: 'cancelled',
  code,
  message,
});

const RESTORED = cancelled(
  'restored',
  'The service was restored from a backup, which does not know what the run did afterwards.',
);

export const mayUseKey = ({ access }: RunsTenant, memberId: string, key: Key): boolean =>
  memberMay(access, memberId, key.memberId === memberId ? 'own_keys' : 'manage_keys');

/** Why the run may not go on, if its member, key or model has gone. */
export function lapseOf(state: RunsTenant, run: Run, nowMs: number): Ending | undefined {
  const key = usableKey(state, run.keyId, nowMs);
  const isMemberFit =
    key instanceof Refusal
      ? memberMay(state.access, run.memberId, 'own_keys')
      : mayUseKey(state, run.memberId, key);
  if (!isMemberFit) {
    return cancelled('member_removed', 'The member who started it may no longer use its key.');
  }
  if (key instanceof Refusal)
    return cancelled('key_revoked', 'Its key was revoked or has expired.');
  if (!isRunWithin(state, run, confinementOf(key.scope))) {
    return cancelled('clients_changed', 'Its key no longer reaches all that it may have read.');
  }
  if (state.modelEndpoints.has(run.endpointId)) return undefined;
  return cancelled('endpoint_removed', 'Its model endpoint was removed.');
}

/** Takes with it up to `room` of the unsent approvals that the run itself asked for. */
export function runEnded(
  state: RunsTenant,
  run: Run,
  ending: Ending,
  room = MAX_WITHDRAWN_AT_ONCE,
): Extract<RunEvent, { type: 'RunEnded' }> {
  const withdrawnApprovalIds: string[] = [];
  let feesMicros = BigInt(run.feesMicros);
  for (const [callId, { approvalId = '' }] of run.calls) {
    const isOwn = unsentApproval(state, approvalId)?.callId === callId;
    if (!isOwn || withdrawnApprovalIds.length >= room) continue;
    withdrawnApprovalIds.push(approvalId);
    feesMicros -= state.ledger.reservationsMicros.get(callId) ?? 0n;
  }
  const data = {
    runId: run.runId,
    ...ending,
    feesMicros: String(feesMicros),
    withdrawnApprovalIds,
  };
  return { type: 'RunEnded', data };
}

/** A run ends in the append that takes away its member, key or model, and so do its approvals. */
export function consequencesOf(state: RunsTenant, event: Recorded): readonly EventDraft[] {
  if (isRunEvent(event) && event.type === 'RunEnded') {
    const result = { code: 'run_ended', message: 'The run that asked for it has ended.' };
    return cancelUnsent(state, event.data.withdrawnApprovalIds, result);
  }
  if (!WITHDRAWALS_OF_AUTHORITY.has(event.type)) return [];
  const isRestore = event.type === 'TenantRestored';
  // After a restore any approval may have been sent, so none may be called cancelled.
  let room = isRestore ? 0 : MAX_WITHDRAWN_AT_ONCE;
  return [...state.runs.open.values()].flatMap((run) => {
    const ending = isRestore ? RESTORED : lapseOf(state, run, event.atMs);
    if (!ending || run.ending) return [];
    const ended = runEnded(state, run, ending, room);
    room -= ended.data.withdrawnApprovalIds.length;
    return [ended];
  });
}
