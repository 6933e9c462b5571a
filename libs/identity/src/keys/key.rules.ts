import {
  accept,
  type Actor,
  type Decision,
  invalidInput,
  notFound,
  Refusal,
  refuse,
} from '#libs/kernel';
import type { AccessEvent, KeyFeeCapSet, KeyTerms } from '../access/access.events.js';
import type { Key, WithAccess } from '../access/access.slice.js';
import { asMember, BEYOND_CLIENTS, lacking } from '../access/authority.rules.js';
import { unknownClient } from '../clients/client.rules.js';
import { limitOf } from '../clients/reach.rules.js';
import { hasOwnTools, seesKey } from '../clients/visibility.rules.js';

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
    const limit = limitOf(state, actor);
    const { clientIds = limit } = terms.scope;
    const unknown = unknownClient(state, clientIds, limit);
    if (unknown) return refuse(unknown);
    if (limit && hasOwnTools(terms.scope)) return refuse(BEYOND_CLIENTS);
    const scope = { ...terms.scope, ...(clientIds && { clientIds }) };
    return accept({ type: 'KeyCreated', data: { ...terms, scope, memberId } });
  });

/** A member may change their own keys. Another's takes `manage_keys`. */
const changeKey = (
  state: WithAccess,
  actor: Actor,
  keyId: string,
  change: (key: Key) => AccessEvent,
): Decision<AccessEvent> =>
  asMember<AccessEvent, undefined>(state, actor, 'own_keys', (memberId) => {
    const key = state.access.keys.get(keyId);
    if (!key || !seesKey(state, actor, key)) return refuse(notFound('key'));
    const refusal = key.memberId === memberId ? undefined : lacking(state, actor, 'manage_keys');
    return refusal ? refuse(refusal) : accept(change(key));
  });

export const revokeKey = (state: WithAccess, actor: Actor, keyId: string): Decision<AccessEvent> =>
  changeKey(state, actor, keyId, () => ({ type: 'KeyRevoked', data: { keyId } }));

export const surrenderKey = ({ access }: WithAccess, keyId: string): Decision<AccessEvent> =>
  access.keys.has(keyId) ? accept({ type: 'KeyRevoked', data: { keyId } }) : accept();

export const setFeeCap = (
  state: WithAccess,
  actor: Actor,
  { spentTodayMicros, ...cap }: KeyFeeCapSet['data'],
): Decision<AccessEvent> =>
  changeKey(state, actor, cap.keyId, (key) => ({
    type: 'KeyFeeCapSet',
    data: key.dailyFeeCapMicros === undefined ? { ...cap, spentTodayMicros } : cap,
  }));
