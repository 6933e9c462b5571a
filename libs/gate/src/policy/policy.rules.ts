import { asMember } from '#libs/identity';
import { accept, type Actor, type Decision } from '#libs/kernel';
import type { GateState } from '../gate.state.js';
import type { Policy, PolicyEvent } from './policy.slice.js';

export const setPolicy = (state: GateState, actor: Actor, policy: Policy): Decision<PolicyEvent> =>
  asMember(state, actor, 'manage_policy', () =>
    accept<PolicyEvent>({ type: 'PolicySet', data: policy }),
  );

export const setFreeze = (state: GateState, actor: Actor, frozen: boolean): Decision<PolicyEvent> =>
  asMember(state, actor, frozen ? 'freeze' : 'unfreeze', () =>
    state.policy.isFrozen === frozen
      ? accept()
      : accept<PolicyEvent>({ type: frozen ? 'FreezeSet' : 'FreezeLifted', data: {} }),
  );
