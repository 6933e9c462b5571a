import type { Approval } from '#libs/gate';
import { memberMay } from '#libs/identity';
import type { Case } from './authority.js';

/** A grant under an earlier decision names that decision's approvers, who must still be able to decide. */
export function faultUnder(
  id: string,
  decision: Pick<NonNullable<Approval['decision']>, 'memberId' | 'coApproverId'> | undefined,
  { grant: { data }, known }: Case,
): string | undefined {
  if (data.under !== id) return `is not granted under approval ${id}`;
  if (data.memberId !== decision?.memberId || data.coApproverId !== decision.coApproverId) {
    return `names other approvers than those of ${id}`;
  }
  const gone = [data.memberId, data.coApproverId].find(
    (memberId) => memberId !== undefined && !memberMay(known.access, memberId ?? '', 'decide'),
  );
  return gone === undefined
    ? undefined
    : `rests on ${gone}, who was not a member with the right to decide`;
}
