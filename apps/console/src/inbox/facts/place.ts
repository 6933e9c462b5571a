import { usePlatformTitle } from '../../api/catalog';
import { useClients } from '../../clients/clients';
import { useLimitWords } from '../../clients/limit-words';
import type { Preview } from '../approval';
import { useFactWords } from './words';

const CLIENTS_NAMED = 2;
const ACCOUNTS_NAMED = 3;
const SANDBOX = ' (sandbox)';

export interface Place {
  /** Whose accounts they are. Empty if they belong to no client. */
  readonly client: string;
  /** The platforms, unless the clients are many, and the accounts that `client` does not name. */
  readonly place: string;
}

export function usePlace(subjects: Preview['subjects']): Place {
  const { sandbox } = useFactWords();
  const { count } = useLimitWords();
  const titleOf = usePlatformTitle();
  const accounts = subjects.filter(({ kind }) => kind === 'account' || kind === 'upstream');
  const labels = useClients()
    .filter(({ accountIds }) => accounts.some(({ id }) => accountIds.includes(id)))
    .map(({ label }) => label);
  const isWide = labels.length > CLIENTS_NAMED;
  const named = isWide ? [] : labels;
  const platforms = subjects
    .filter(({ kind }) => kind === 'platform' && !isWide)
    .map(({ id, name }) =>
      titleOf(id) ? `${titleOf(id)}${name.endsWith(SANDBOX) ? ` (${sandbox})` : ''}` : name,
    );
  const names = [...new Set(accounts.map(({ name }) => name))].filter(
    (name) => !named.includes(name),
  );
  const more = names.length > ACCOUNTS_NAMED && `+${names.length - ACCOUNTS_NAMED}`;
  return {
    client: isWide ? count(labels.length) : labels.join(', '),
    place: dotted(...platforms, ...names.slice(0, ACCOUNTS_NAMED), more),
  };
}

/** Those that are there, in one line. */
export const dotted = (...parts: (string | false | null | undefined)[]): string =>
  parts.filter(Boolean).join(' · ');
