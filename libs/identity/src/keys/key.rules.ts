import {
  accept,
  type Actor,
  type Decision,
  invalidInput,
  notFound,
  Refusal,
  refuse,
} from '#libs/kernel';
import type { AccessEvent, KeyTerms } from '../access/access.events.js';
import type { WithAccess } from '../access/access.slice.js';
import { asMember, lacking } from '../access/authority.rules.js';

const MAX_KEYS = 1_000;

export const createKey = (
  state: WithAccess,
  actor: Actor,
  terms: KeyTerms,
  nowMs: number,
): Decision<AccessEvent> =>
  asMember<AccessEvent, undefined>(state, actor, 'own_keys', (memberId) => {
    if ((terms.expiresAtMs ?? Infinity) <= nowMs) {
      return refuse(invalidInput('expiresAt: must be in the future'));
    }
    if (state.access.keys.size >= MAX_KEYS) {
      const message = `A tenant may have ${MAX_KEYS} keys. Revoke one first.`;
      return refuse(new Refusal(409, 'too_many_keys', message));
    }
    return accept({ type: 'KeyCreated', data: { ...terms, memberId } });
  });

export const revokeKey = (state: WithAccess, actor: Actor, keyId: string): Decision<AccessEvent> =>
  asMember<AccessEvent, undefined>(state, actor, 'own_keys', (memberId) => {
    const key = state.access.keys.get(keyId);
    if (!key) return refuse(notFound('key'));
    const refusal = key.memberId === memberId ? undefined : lacking(state, actor, 'manage_keys');
    return refusal ? refuse(refusal) : accept({ type: 'KeyRevoked', data: { keyId } });
  });
