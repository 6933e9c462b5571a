import {
  type ClientLimit,
  hasOwnTools,
  holdsAccounts,
  limitOf,
  memberMay,
  type WithAccess,
} from '#libs/identity';
import { type Actor, Refusal } from '#libs/kernel';
import { isPlan, itemsOf } from '../plans/plan.rules.js';
import { type Approval, lanesOf } from './approval.rules.js';

type Write = Pick<Approval, 'proposal' | 'originalProposal'>;

export const NO_LONGER_IN_REACH = new Refusal(
  404,
  'account_not_found',
  'accountId: there is no such ad account. Call list_accounts for the ids.',
);

/** With those of a plan's dropped items, which its history still shows. */
export const everLanesOf = (write: Write): readonly string[] =>
  lanesOf({ proposal: write.originalProposal ?? write.proposal });

/** A write that spans clients, or is no client's, is only for those who reach all of it. */
const isWithinLimit = (state: WithAccess, limit: ClientLimit, write: Write): boolean =>
  !limit || holdsAccounts(state, limit, everLanesOf(write));

export const actorReaches = (state: WithAccess, actor: Actor, write: Write): boolean =>
  isWithinLimit(state, limitOf(state, actor), write);

export const memberReaches = (state: WithAccess, memberId: string, write: Write): boolean =>
  isWithinLimit(state, state.access.memberClients.get(memberId), write);

export const mayDecide = (state: WithAccess, memberId: string, write: Write): boolean =>
  memberMay(state.access, memberId, 'decide') && memberReaches(state, memberId, write);

/** Whether a key's limit to clients covers its write. It says nothing of a revoked key. */
export function keyReaches(state: WithAccess, keyId: string, write: Write): boolean {
  const scope = state.access.keys.get(keyId)?.scope;
  if (!scope?.clientIds) return true;
  const asked = { proposal: write.originalProposal ?? write.proposal };
  return (isPlan(asked) ? itemsOf(asked) : [asked]).every(({ proposal }) =>
    proposal.definition
      ? hasOwnTools(scope)
      : holdsAccounts(state, scope.clientIds, [proposal.lane]),
  );
}
