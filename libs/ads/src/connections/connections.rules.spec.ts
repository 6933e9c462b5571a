import { expect, it } from '@jest/globals';
import { addConnection, markAlive, markDead } from './connections.rules.js';
import {
  accountsOf,
  adAccountsSlice,
  type Connection,
  findAccount,
  withConnection,
} from './connections.slice.js';

const connection = (id: string, accountIds: string[], sandbox = false): Connection => ({
  id,
  platform: 'google_ads',
  sandbox,
  accounts: accountIds.map((accountId) => ({
    id: accountId,
    externalId: accountId,
    name: 'Shop',
    currency: 'USD',
    timeZone: 'UTC',
  })),
});

const tenantWith = (...connections: Connection[]) => ({
  [adAccountsSlice.name]: connections.reduce<Connection[]>(withConnection, []),
});

it('moves a reconnected account to the new connection, and leaves the others', () => {
  const tenant = tenantWith(connection('old', ['a', 'b']), connection('new', ['b']));
  expect(accountsOf(tenant)).toMatchObject([
    { id: 'a', connectionId: 'old' },
    { id: 'b', connectionId: 'new' },
  ]);
});

it('replaces a connection only once no account uses it', () => {
  const tenant = tenantWith(connection('old', ['a', 'b']));
  expect(addConnection(tenant, connection('new', ['a'])).reply).toMatchObject({ replacedIds: [] });
  expect(addConnection(tenant, connection('new', ['a', 'b'])).reply).toMatchObject({
    replacedIds: ['old'],
  });
});

it('records nothing for a second sandbox connection', () => {
  const tenant = tenantWith(connection('first', ['a'], true));
  expect(addConnection(tenant, connection('second', ['a'], true))).toMatchObject({
    events: [],
    reply: { connection: { id: 'first' } },
  });
});

it('bounds the number of accounts', () => {
  const ids = Array.from({ length: 2_000 }, (_, index) => String(index));
  expect(
    addConnection(tenantWith(connection('full', ids)), connection('more', ['a'])),
  ).toMatchObject({
    events: [],
    reply: { code: 'too_many_accounts' },
  });
});

it('lists the accounts once for as long as they stay the same', () => {
  const tenant = tenantWith(connection('only', ['a', 'b']));
  expect(accountsOf({ ...tenant })).toBe(accountsOf(tenant));
  expect(findAccount(tenant, 'b')).toBe(accountsOf(tenant)[1]);
});

it('ignores news of a grant that an account no longer uses', () => {
  const tenant = tenantWith(connection('old', ['a', 'b']), connection('new', ['b']));
  expect(markDead(tenant, { connectionId: 'old', accountId: 'b' }).events).toEqual([]);
  expect(markDead(tenant, { connectionId: 'gone' }).events).toEqual([]);
  expect(markAlive(tenant, [{ connectionId: 'new' }]).events).toEqual([]);
  expect(markDead(tenant, { connectionId: 'old', accountId: 'a' }).events).toHaveLength(1);
});

it('replaces a sandbox connection that is dead', () => {
  const tenant = tenantWith({ ...connection('first', ['a'], true), needsReconnect: true });
  expect(addConnection(tenant, connection('second', ['a'], true)).reply).toMatchObject({
    replacedIds: ['first'],
  });
});
