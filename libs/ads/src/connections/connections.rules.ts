import { cancelWaitingIn } from '#libs/gate';
import {
  accept,
  answer,
  type Decision,
  type EventDraft,
  notFound,
  Refusal,
  refuse,
} from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import type { PlatformDefinition } from '../port/platform.js';
import {
  accountsIn,
  type Connection,
  type ConnectionEvent,
  connectionsOf,
  findAccount,
  findConnection,
  type GrantPart,
  withConnection,
} from './connections.slice.js';

// Keeps the event well inside one append, and the tenant's state small.
export const MAX_ACCOUNTS = 2_000;

export const NO_SUCH_CONNECTION = notFound('connection');
export const NO_SUCH_ACCOUNT = notFound('account');

interface Added {
  readonly connection: Connection;
  /** Connections that no account uses, whose credentials can go. */
  readonly replacedIds: readonly string[];
}

export const needsReconnect = (connection: Connection): boolean =>
  accountsIn(connection).some((account) => account.needsReconnect);

export const findWorkingSandbox = (
  tenant: object,
  { platform, isRoster }: Pick<Connection, 'platform' | 'isRoster'>,
): Connection | undefined =>
  connectionsOf(tenant).find(
    (each) =>
      each.sandbox &&
      each.platform === platform &&
      each.isRoster === isRoster &&
      !needsReconnect(each),
  );

export function addConnection(tenant: object, added: Connection): Decision<ConnectionEvent, Added> {
  const existing = added.sandbox && findWorkingSandbox(tenant, added);
  if (existing) return answer({ connection: existing, replacedIds: [added.id] });

  const before = connectionsOf(tenant);
  const after = withConnection(before, added);
  if (after.flatMap(({ accounts }) => accounts).length > MAX_ACCOUNTS) {
    const message = `A tenant may have ${MAX_ACCOUNTS} ad accounts. Connect as a user who reaches fewer.`;
    return refuse(new Refusal(422, 'too_many_accounts', message));
  }
  const kept = new Set(after.map(({ id }) => id));
  const replacedIds = before.map(({ id }) => id).filter((id) => !kept.has(id));
  const connection = after.at(-1) ?? added;
  return answer({ connection, replacedIds }, { type: 'AdConnectionAdded', data: added });
}

export function removeConnection(tenant: object, connectionId: string): Decision<EventDraft> {
  const connection = findConnection(tenant, connectionId);
  if (!connection) return refuse(NO_SUCH_CONNECTION);
  const removed: ConnectionEvent = { type: 'AdConnectionRemoved', data: { connectionId } };
  const cancelled = cancelWaitingIn(tenant, new Set(connection.accounts.map(({ id }) => id)), {
    code: 'account_disconnected',
    message: 'A person disconnected the ad account.',
  });
  return accept<EventDraft>(removed, ...cancelled);
}

/** Undefined once the part has been replaced or removed, when news of its grant means nothing. */
function isMarked(tenant: object, { connectionId, accountId }: GrantPart): boolean | undefined {
  const connection = findConnection(tenant, connectionId);
  const part =
    accountId === undefined ? connection : connection?.accounts.find(({ id }) => id === accountId);
  return part && part.needsReconnect === true;
}

export const markDead = (tenant: object, part: GrantPart): Decision<ConnectionEvent> =>
  isMarked(tenant, part) === false ? accept({ type: 'AdReconnectNeeded', data: part }) : accept();

export const markAlive = (tenant: object, parts: readonly GrantPart[]): Decision<ConnectionEvent> =>
  accept(
    ...parts
      .filter((part) => isMarked(tenant, part))
      .map((data) => ({ type: 'AdAccessRestored' as const, data })),
  );

/** An empty list goes back to the platform's default. */
export function chooseGoals(
  tenant: object,
  accountId: string,
  chosen: readonly string[],
  platformOf: (id: string) => Pick<PlatformDefinition, 'title' | 'maxGoals'>,
): Decision<ConnectionEvent, AdAccount> {
  const account = findAccount(tenant, accountId);
  if (!account) return refuse(NO_SUCH_ACCOUNT);
  const goalIds = [...new Set(chosen)].sort();
  const { title, maxGoals } = platformOf(account.platform);
  if (goalIds.length > maxGoals) {
    const limit = maxGoals === 0 ? 'offers no choice of goals' : `takes at most ${maxGoals} goals`;
    return refuse(new Refusal(422, 'too_many_goals', `goalIds: ${title} ${limit}.`));
  }
  if (goalIds.join() === (account.goalIds ?? []).join()) return answer(account);
  return answer({ ...account, goalIds }, { type: 'AdGoalsChosen', data: { accountId, goalIds } });
}
