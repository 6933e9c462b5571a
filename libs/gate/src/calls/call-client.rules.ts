import { clientOfAccount, findClient, type KeyScope, type WithAccess } from '#libs/identity';
import { isRecord, type JsonObject } from '#libs/kernel';

const texts = (value: unknown): string[] =>
  [value].flat().filter((each) => typeof each === 'string');

/** Stands for the lane of a tenant's own tool, which is no client's. */
const NO_ACCOUNT = '';

function accountsOfItem(item: unknown): string[] {
  if (!isRecord(item) || typeof item.tool !== 'string') return [];
  const named = accountsNamedIn(item.args);
  return named.length > 0 ? named : [NO_ACCOUNT];
}

/** The ad accounts that a call's arguments name, those of a plan's items included. */
export function accountsNamedIn(args: unknown): string[] {
  if (!isRecord(args)) return [];
  const items: unknown[] = Array.isArray(args.items) ? args.items : [];
  return [...texts(args.accountId), ...texts(args.accountIds), ...items.flatMap(accountsOfItem)];
}

/**
 * The one client that a call is for: that of all it names, or else of all that its key may use.
 * A call for several has none, since its fee is the same for one as for thirty.
 */
export function clientOfCall(
  state: WithAccess,
  { clientIds, accountIds }: KeyScope,
  args: JsonObject | null,
): string | undefined {
  if (state.access.clients.labels.size === 0) return undefined;
  const ofAccount = (id: string): string | undefined => clientOfAccount(state, id)?.id;
  const named = [
    ...accountsNamedIn(args).map(ofAccount),
    ...texts(args?.clients).map((name) => findClient(state, name)?.id),
  ];
  const owners = named.length > 0 ? named : (accountIds?.map(ofAccount) ?? clientIds ?? []);
  const [only] = owners;
  const isOne = only !== undefined && owners.every((id) => id === only);
  return isOne && (clientIds?.includes(only) ?? true) ? only : undefined;
}
