import {
  type Actor,
  type Decision,
  type EventDraft,
  type Permission,
  Refusal,
  refuse,
} from '#libs/kernel';
import {
  awaitsReview,
  type Key,
  memberMay,
  sessionEpochOf,
  type WithAccess,
} from './access.slice.js';
import { roleAllows } from './roles.rules.js';

export const NOT_SIGNED_IN = new Refusal(
  401,
  'not_signed_in',
  'Sign in, and send the access token as "Authorization: Bearer ...". An API key cannot be used here.',
);

export const SESSION_ENDED = new Refusal(
  401,
  'session_ended',
  'This session has ended. Sign in again.',
);

export const INVALID_KEY = new Refusal(
  401,
  'invalid_key',
  'The API key is missing, wrong, expired or revoked. Ask a person for a new one.',
);

const SECOND_FACTOR_NEEDED = new Refusal(
  403,
  'second_factor_needed',
  'This workspace requires a second factor. Sign in to the console, and set one up.',
);

export const DELEGATION_ENDED = new Refusal(
  401,
  'delegation_ended',
  'This decision token or chat link is wrong or revoked, or its member may no longer decide.',
);

export const BEYOND_DELEGATION = new Refusal(
  403,
  'beyond_delegation',
  'A decision token can only read, approve and reject approvals.',
);

export const BEYOND_CLIENTS = new Refusal(
  403,
  'beyond_clients',
  'This concerns the whole workspace, and you are limited to some of its clients.',
);

export const restoreUnreviewed = (status: 401 | 403 | 409): Refusal =>
  new Refusal(
    status,
    'restore_unreviewed',
    'The service was restored from a backup. Its owner must first review the keys and members of this workspace, in the console or at /v1/restore/review.',
  );

/** Why the actor may not do this. Only a current member can ever hold a permission. */
export function lacking(
  { access }: WithAccess,
  actor: Actor,
  permission: Permission,
): Refusal | undefined {
  if (actor.type !== 'member') return NOT_SIGNED_IN;
  if (actor.delegationId !== undefined) {
    if (access.delegations.get(actor.delegationId)?.memberId !== actor.id) return DELEGATION_ENDED;
    if (permission !== 'view' && permission !== 'decide') return BEYOND_DELEGATION;
  }
  const role = access.roles.get(actor.id);
  if (!role) return NOT_SIGNED_IN;
  if (awaitsReview(access) && role !== 'owner') return restoreUnreviewed(403);
  const mustEnrol = access.requiresSecondFactor && !access.secondFactors.has(actor.id);
  if (mustEnrol && permission !== 'own_login') return SECOND_FACTOR_NEEDED;
  if (memberMay(access, actor.id, permission)) return undefined;
  if (roleAllows(role, permission)) return BEYOND_CLIENTS;
  return new Refusal(403, 'forbidden', `The ${role} role lacks the "${permission}" permission.`);
}

export const isSessionLive = ({ access }: WithAccess, memberId: string, epoch: number): boolean =>
  access.roles.has(memberId) && sessionEpochOf(access, memberId) === epoch;

/** Checks a permission inside a decision, where no removal can slip between check and effect. */
export function asMember<Event extends EventDraft, Reply>(
  state: WithAccess,
  actor: Actor,
  permission: Permission,
  decide: (memberId: string) => Decision<Event, Reply>,
): Decision<Event, Reply> {
  const refusal = lacking(state, actor, permission);
  return refusal || actor.type !== 'member' ? refuse(refusal ?? NOT_SIGNED_IN) : decide(actor.id);
}

export function usableKey({ access }: WithAccess, keyId: string, nowMs: number): Key | Refusal {
  const key = access.keys.get(keyId);
  if (!key || nowMs >= (key.expiresAtMs ?? Infinity)) return INVALID_KEY;
  return awaitsReview(access) ? restoreUnreviewed(401) : key;
}
