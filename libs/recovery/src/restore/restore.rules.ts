import { type GateState, outcomeForgotten } from '#libs/gate';
import { asMember, awaitsReview, type TenantRestored } from '#libs/identity';
import {
  accept,
  type Actor,
  answer,
  type Decision,
  type EventDraft,
  Refusal,
  refuse,
} from '#libs/kernel';

// More might not fit in one append.
const MAX_DOUBTED_AT_ONCE = 500;

const NOTHING_TO_REVIEW = new Refusal(409, 'nothing_to_review', 'No restore awaits a review.');

const event = (type: string, data: object = {}): EventDraft => ({ type, data });

export const suspendTenant = (
  state: GateState,
  restore: TenantRestored['data'],
): Decision<EventDraft> =>
  accept(event('TenantRestored', restore), ...(state.policy.isFrozen ? [] : [event('FreezeSet')]));

/** Any of them may have been sent after the backup. Replies with how many it marked. */
export function doubtOpenApprovals(state: GateState, nowMs: number): Decision<EventDraft, number> {
  const open = [...state.approvals.open.values()].filter(({ status }) => status !== 'unknown');
  const events = open.slice(0, MAX_DOUBTED_AT_ONCE).map((one) => outcomeForgotten(one, nowMs));
  return answer(events.length, ...events);
}

/** It names what stays, so that nothing can stay unseen. */
export interface Review {
  readonly keepKeyIds: readonly string[];
  readonly keepMemberIds: readonly string[];
  readonly keepAllowances: boolean;
}

function unknownIn(
  field: string,
  ids: readonly string[],
  known: { has(id: string): boolean },
): Refusal | undefined {
  const id = ids.find((candidate) => !known.has(candidate));
  if (id === undefined) return undefined;
  return new Refusal(409, 'review_outdated', `${field}: "${id}" is not in force. Look again.`);
}

/** Replies with the members that it removed. */
export const review = (
  state: GateState,
  actor: Actor,
  { keepKeyIds, keepMemberIds, keepAllowances }: Review,
): Decision<EventDraft, string[]> =>
  asMember(state, actor, 'review_restore', (ownerId) => {
    const { keys, roles } = state.access;
    if (!awaitsReview(state.access)) return refuse(NOTHING_TO_REVIEW);
    // A mistyped id would otherwise revoke the very key that was meant to stay.
    const refusal =
      unknownIn('keepKeyIds', keepKeyIds, keys) ?? unknownIn('keepMemberIds', keepMemberIds, roles);
    if (refusal) return refuse(refusal);
    const removed = [...roles.deleteAll([ownerId, ...keepMemberIds]).keys()];
    const { isFrozen: _, unaskedCuts, ...policy } = state.policy;
    const dropsAllowances = !keepAllowances && (policy.allowances.length > 0 || unaskedCuts);
    return answer(
      removed,
      ...[...keys.deleteAll(keepKeyIds).keys()].map((keyId) => event('KeyRevoked', { keyId })),
      ...removed.map((memberId) => event('MemberRemoved', { memberId })),
      ...(dropsAllowances ? [event('PolicySet', { ...policy, allowances: [] })] : []),
      event('RestoreReviewed'),
      event('FreezeLifted'),
    );
  });
