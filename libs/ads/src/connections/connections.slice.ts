import { type EventDraft, type Slice, stateOf } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';

type ConnectedAccount = Omit<AdAccount, 'platform' | 'sandbox' | 'connectionId'>;

export type Connection = {
  readonly id: string;
  readonly platform: string;
  readonly sandbox: boolean;
  /** The sandbox's second set of accounts, which gives it an agency's size. */
  readonly isRoster?: true;
  /** Its main token is dead. An account's own flag is about a token that only it uses. */
  readonly needsReconnect?: boolean;
  /** The member who made it. The event has this as its actor. */
  readonly authorisedBy?: string;
  readonly accounts: readonly ConnectedAccount[];
};

/** Without `accountId`, the whole connection. */
export type GrantPart = { readonly connectionId: string; readonly accountId?: string };

export type ConnectionEvent =
  | EventDraft<'AdConnectionAdded', Connection>
  | EventDraft<'AdConnectionRemoved', { readonly connectionId: string }>
  | EventDraft<'AdReconnectNeeded', GrantPart>
  | EventDraft<'AdAccessRestored', GrantPart>
  | EventDraft<
      'AdGoalsChosen',
      { readonly accountId: string; readonly goalIds: readonly string[] }
    >;

type Connections = readonly Connection[];

/** An account moves, with its goals, to the newest connection. One left with none is dropped. */
export function withConnection(connections: Connections, added: Connection): Connection[] {
  const { byId } = indexOf(connections);
  const moved = new Set(added.accounts.map(({ id }) => id));
  const earlier = connections
    .map((connection) => ({
      ...connection,
      accounts: connection.accounts.filter(({ id }) => !moved.has(id)),
    }))
    .filter(({ accounts }) => accounts.length > 0);
  const accounts = added.accounts.map((account) => {
    const goalIds = byId.get(account.id)?.goalIds;
    return goalIds ? { ...account, goalIds } : account;
  });
  return [...earlier, { ...added, accounts }];
}

const withAccount = (
  connections: Connections,
  accountId: string,
  change: (account: ConnectedAccount) => ConnectedAccount,
): Connections =>
  connections.map((connection) => ({
    ...connection,
    accounts: connection.accounts.map((each) => (each.id === accountId ? change(each) : each)),
  }));

const withMark = (
  connections: Connections,
  part: GrantPart,
  needsReconnect: boolean,
): Connections =>
  part.accountId === undefined
    ? connections.map((each) =>
        each.id === part.connectionId ? { ...each, needsReconnect } : each,
      )
    : withAccount(connections, part.accountId, (account) => ({ ...account, needsReconnect }));

export const adAccountsSlice: Slice<Connections, ConnectionEvent> = {
  name: 'adAccounts',
  version: 3,
  initialState: [],
  evolve(connections, { type, data, actor }) {
    switch (type) {
      case 'AdConnectionAdded':
        return withConnection(connections, {
          ...data,
          ...(actor.type === 'member' && { authorisedBy: actor.id }),
        });
      case 'AdConnectionRemoved':
        return connections.filter(({ id }) => id !== data.connectionId);
      case 'AdReconnectNeeded':
      case 'AdAccessRestored':
        return withMark(connections, data, type === 'AdReconnectNeeded');
      case 'AdGoalsChosen':
        return withAccount(connections, data.accountId, ({ goalIds: _earlier, ...account }) =>
          data.goalIds.length > 0 ? { ...account, goalIds: data.goalIds } : account,
        );
      default:
        return connections;
    }
  },
};

export const connectionsOf = (tenant: object): Connections => stateOf(adAccountsSlice, tenant);

export const findConnection = (tenant: object, connectionId: string): Connection | undefined =>
  connectionsOf(tenant).find(({ id }) => id === connectionId);

export const accountsIn = (connection: Connection): AdAccount[] =>
  connection.accounts.map((account) => ({
    ...account,
    platform: connection.platform,
    sandbox: connection.sandbox,
    connectionId: connection.id,
    ...(connection.needsReconnect && { needsReconnect: true }),
  }));

interface AccountIndex {
  readonly all: readonly AdAccount[];
  readonly byId: ReadonlyMap<string, AdAccount>;
}

// Every tool call looks accounts up, and the slice stays the same object until one of them changes.
const indexes = new WeakMap<Connections, AccountIndex>();

function indexOf(connections: Connections): AccountIndex {
  const known = indexes.get(connections);
  if (known) return known;
  const all = connections.flatMap(accountsIn);
  const index = { all, byId: new Map(all.map((account) => [account.id, account])) };
  indexes.set(connections, index);
  return index;
}

export const accountsOf = (tenant: object): readonly AdAccount[] =>
  indexOf(connectionsOf(tenant)).all;

export const findAccount = (tenant: object, accountId: string): AdAccount | undefined =>
  indexOf(connectionsOf(tenant)).byId.get(accountId);
