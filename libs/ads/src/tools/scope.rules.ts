import type { ToolContext } from '#libs/gate';
import type { KeyScope } from '#libs/identity';
import { Refusal } from '#libs/kernel';
import { accountsOf, findAccount } from '../connections/connections.slice.js';
import type { AdAccount } from '../port/account.js';

// Every tool finds its accounts here, so this is the one place where a key's scope is enforced.

type Scoped = Pick<ToolContext, 'state' | 'scope'>;

const NO_SUCH_ACCOUNT = new Refusal(
  404,
  'account_not_found',
  'accountId: there is no such ad account. Call list_accounts for the ids.',
);

const OUT_OF_SCOPE = new Refusal(
  403,
  'out_of_scope',
  'accountId: this key may not use that account. Call list_accounts for those it may use.',
);

const covers = ({ platforms, accountIds }: KeyScope, { platform, id }: AdAccount): boolean =>
  (platforms?.includes(platform) ?? true) && (accountIds?.includes(id) ?? true);

export const accountsInScope = ({ state, scope }: Scoped): AdAccount[] =>
  accountsOf(state).filter((account) => covers(scope, account));

export function accountInScope({ state, scope }: Scoped, accountId: string): AdAccount | Refusal {
  const account = findAccount(state, accountId);
  if (!account) return NO_SUCH_ACCOUNT;
  return covers(scope, account) ? account : OUT_OF_SCOPE;
}
