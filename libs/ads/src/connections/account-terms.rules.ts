import { assignAccounts, type ClientEvent, monthlyTargetOf, type WithAccess } from '#libs/identity';
import { accept, type Decision, invalidInput, Refusal, refuse, toMicros } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';

/** What is left out stays as it is, and null clears. */
export interface AccountTerms {
  readonly client?: string | null;
  readonly monthlyTarget?: string | null;
}

function setTarget(
  state: WithAccess,
  accounts: readonly AdAccount[],
  target: string | null,
): ClientEvent[] | Refusal {
  const currencies = [...new Set(accounts.map(({ currency }) => currency))].sort();
  if (target !== null && currencies.length > 1) {
    return invalidInput(
      `monthlyTarget: these accounts are in ${currencies.join(' and ')}. Set it for one currency at a time.`,
    );
  }
  const micros = target === null ? undefined : toMicros(target);
  const accountIds = accounts
    .map(({ id }) => id)
    .filter((id) => monthlyTargetOf(state, id) !== micros);
  if (accountIds.length === 0) return [];
  const set =
    micros === undefined
      ? { targetMicros: null }
      : { targetMicros: String(micros), currency: currencies[0] };
  return [{ type: 'SpendTargetSet', data: { accountIds, ...set } }];
}

export function setAccountTerms(
  state: WithAccess,
  accounts: readonly AdAccount[],
  { client, monthlyTarget }: AccountTerms,
  newClientId: string,
): Decision<ClientEvent> {
  const ids = accounts.map(({ id }) => id);
  const assigned = client === undefined ? [] : assignAccounts(state, ids, client, newClientId);
  if (assigned instanceof Refusal) return refuse(assigned);
  const targeted = monthlyTarget === undefined ? [] : setTarget(state, accounts, monthlyTarget);
  return targeted instanceof Refusal ? refuse(targeted) : accept(...assigned, ...targeted);
}
