import { Map } from 'immutable';
import type { EventDraft, Recorded } from '#libs/kernel';

export interface Client {
  readonly id: string;
  readonly label: string;
}

/** An account keeps its client and its target while disconnected, so that its history stays theirs. */
export interface ClientsState {
  readonly labels: Map<string, string>;
  readonly clientByAccount: Map<string, string>;
  /** Monthly spend targets in micros of each account's own currency. */
  readonly targetByAccount: Map<string, string>;
  /** When an account last left a client. What was gathered or shared before then is no longer theirs. */
  readonly leftAtMsByAccount: Map<string, number>;
  readonly lostAtMsByClient: Map<string, number>;
}

type OfAccounts<Data> = Data & { readonly accountIds: readonly string[] };

export type ClientEvent =
  | EventDraft<'ClientCreated' | 'ClientRenamed', { clientId: string; label: string }>
  | EventDraft<'ClientDeleted', { clientId: string }>
  | EventDraft<'AccountsAssigned', OfAccounts<{ clientId: string | null }>>
  | EventDraft<'SpendTargetSet', OfAccounts<{ targetMicros: string | null; currency?: string }>>;

export const NO_CLIENTS: ClientsState = {
  labels: Map(),
  clientByAccount: Map(),
  targetByAccount: Map(),
  leftAtMsByAccount: Map(),
  lostAtMsByClient: Map(),
};

const setEach = (
  map: Map<string, string>,
  keys: readonly string[],
  value: string | null,
): Map<string, string> =>
  value === null ? map.deleteAll(keys) : map.merge(keys.map((key) => [key, value]));

function withMoved(
  state: ClientsState,
  accountIds: readonly string[],
  clientId: string | null,
  atMs: number,
): ClientsState {
  const leaving = Map(
    accountIds.flatMap((id): [string, string][] => {
      const from = state.clientByAccount.get(id);
      return from === undefined || from === clientId ? [] : [[id, from]];
    }),
  );
  return {
    ...state,
    clientByAccount: setEach(state.clientByAccount, accountIds, clientId),
    leftAtMsByAccount: state.leftAtMsByAccount.merge(leaving.map(() => atMs)),
    lostAtMsByClient: state.lostAtMsByClient.merge(leaving.flip().map(() => atMs)),
  };
}

/** Folded inside the access slice, since no right can be judged without it. */
export function evolveClients(
  state: ClientsState,
  { type, data, atMs }: Recorded<ClientEvent>,
): ClientsState {
  const { labels, clientByAccount, targetByAccount } = state;
  switch (type) {
    case 'ClientCreated':
    case 'ClientRenamed':
      return { ...state, labels: labels.set(data.clientId, data.label) };
    case 'ClientDeleted': {
      const accountIds = [...clientByAccount.filter((id) => id === data.clientId).keys()];
      return {
        ...withMoved(state, accountIds, null, atMs),
        labels: labels.delete(data.clientId),
        lostAtMsByClient: state.lostAtMsByClient.delete(data.clientId),
      };
    }
    case 'AccountsAssigned':
      return withMoved(state, data.accountIds, data.clientId, atMs);
    case 'SpendTargetSet':
      return {
        ...state,
        targetByAccount: setEach(targetByAccount, data.accountIds, data.targetMicros),
      };
  }
}
