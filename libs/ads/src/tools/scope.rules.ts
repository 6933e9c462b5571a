import type { ToolContext } from '#libs/gate';
import { findClient, holdsAccounts, type KeyScope, type WithAccess } from '#libs/identity';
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

const NO_SUCH_CLIENT = new Refusal(
  404,
  'client_not_found',
  'client: there is no such client. Call list_accounts for the labels.',
);

const covers = ({ platforms, accountIds }: KeyScope, { platform, id }: AdAccount): boolean =>
  (platforms?.includes(platform) ?? true) && (accountIds?.includes(id) ?? true);

const isOfItsClients = ({ state, scope: { clientIds } }: Scoped, accountId: string): boolean =>
  !clientIds || holdsAccounts(state as WithAccess, clientIds, [accountId]);

export const accountsInScope = (scoped: Scoped): AdAccount[] =>
  accountsOf(scoped.state).filter(
    (account) => covers(scoped.scope, account) && isOfItsClients(scoped, account.id),
  );

/** Another client's account looks exactly like one that does not exist. */
export function accountInScope(scoped: Scoped, accountId: string): AdAccount | Refusal {
  const account = findAccount(scoped.state, accountId);
  if (!account || !isOfItsClients(scoped, accountId)) return NO_SUCH_ACCOUNT;
  return covers(scoped.scope, account) ? account : OUT_OF_SCOPE;
}

/** Narrows a context to the client that an agent named, by label or id. */
export function forClient<Context extends Scoped>(
  context: Context,
  name: string | undefined,
): Context | Refusal {
  if (name === undefined) return context;
  const client = findClient(context.state as WithAccess, name, context.scope.clientIds);
  return client
    ? { ...context, scope: { ...context.scope, clientIds: [client.id] } }
    : NO_SUCH_CLIENT;
}
