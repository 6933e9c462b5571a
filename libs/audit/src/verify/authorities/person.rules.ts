import { memberMay } from '#libs/identity';
import type { Authority } from './authority.js';

export const PERSON: Authority = {
  name: 'person',
  isNamedBy: ({ data }) => typeof data.memberId === 'string',

  faultIn({ grant: { actor, data }, known }) {
    // Otherwise it could name a first approver who never voted.
    if (data.under !== undefined) return `is granted under ${data.under}, which does not cover it`;
    if (actor.type !== 'member' || actor.id !== data.memberId) {
      return `is granted in the name of ${data.memberId} by someone else`;
    }
    if (
      actor.delegationId &&
      known.access.delegations.get(actor.delegationId)?.memberId !== actor.id
    ) {
      return `rests on a decision token or chat link of ${actor.id} that was not in force`;
    }
    return memberMay(known.access, actor.id, 'decide')
      ? undefined
      : `rests on ${actor.id}, who was not a member with the right to decide`;
  },
};
