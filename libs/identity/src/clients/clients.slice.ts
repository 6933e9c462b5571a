import { Map } from 'immutable';
import type { EventDraft } from '#libs/kernel';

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
};

const setEach = (
  map: Map<string, string>,
  keys: readonly string[],
  value: string | null,
): Map<string, string> =>
  value === null ? map.deleteAll(keys) : map.merge(keys.map((key) => [key, value]));

/** Folded inside the access slice, since no right can be judged without it. */
export function evolveClients(state: ClientsState, { type, data }: ClientEvent): ClientsState {
  const { labels, clientByAccount, targetByAccount } = state;
  switch (type) {
    case 'ClientCreated':
    case 'ClientRenamed':
      return { ...state, labels: labels.set(data.clientId, data.label) };
    case 'ClientDeleted':
      return {
        ...state,
        labels: labels.delete(data.clientId),
        clientByAccount: clientByAccount.filter((id) => id !== data.clientId),
      };
    case 'AccountsAssigned':
      return {
        ...state,
        clientByAccount: setEach(clientByAccount, data.accountIds, data.clientId),
      };
    case 'SpendTargetSet':
      return {
        ...state,
        targetByAccount: setEach(targetByAccount, data.accountIds, data.targetMicros),
      };
  }
}
