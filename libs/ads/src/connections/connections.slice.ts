import { type EventDraft, type Slice, stateOf } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import type { PlatformAccount } from '../port/platform.js';

export type Connection = {
  readonly id: string;
  readonly platform: string;
  readonly sandbox: boolean;
  readonly accounts: readonly (PlatformAccount & { readonly id: string })[];
};

export type ConnectionAdded = EventDraft<'AdConnectionAdded', Connection>;

/** An account belongs to the newest connection that reaches it. One left with none is dropped. */
export function withConnection(
  connections: readonly Connection[],
  added: Connection,
): Connection[] {
  const moved = new Set(added.accounts.map(({ id }) => id));
  const earlier = connections
    .map((connection) => ({
      ...connection,
      accounts: connection.accounts.filter(({ id }) => !moved.has(id)),
    }))
    .filter(({ accounts }) => accounts.length > 0);
  return [...earlier, added];
}

export const adAccountsSlice: Slice<readonly Connection[], ConnectionAdded> = {
  name: 'adAccounts',
  version: 1,
  initialState: [],
  evolve: (connections, event) =>
    event.type === 'AdConnectionAdded' ? withConnection(connections, event.data) : connections,
};

export const connectionsOf = (tenant: object): readonly Connection[] =>
  stateOf(adAccountsSlice, tenant);

export const accountsIn = ({ id, platform, sandbox, accounts }: Connection): AdAccount[] =>
  accounts.map((account) => ({ ...account, platform, sandbox, connectionId: id }));

export const accountsOf = (tenant: object): AdAccount[] =>
  connectionsOf(tenant).flatMap(accountsIn);
