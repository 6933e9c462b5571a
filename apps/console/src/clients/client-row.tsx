import { Pencil } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { usePlatformTitle } from '../api/catalog';
import type { Schemas } from '../api/client';
import { useCan } from '../api/me';
import { useServerText } from '../server-text';
import { Button } from '../ui/button';
import { ClientDialog } from './client-dialog';
import { PaceLine, type PaceRow, Verdict } from './pace';
import { useWords } from './words';

const ACCOUNTS_NAMED = 6;

export interface ClientGroup {
  /** Absent for the accounts that have none. */
  readonly client?: Schemas['Client'];
  readonly accounts: readonly Schemas['AdAccount'][];
}

interface ClientRowProps extends ClientGroup {
  /** Undefined while the platforms are being read. */
  readonly paces: readonly PaceRow[] | undefined;
}

function AccountLine(props: {
  account: Schemas['AdAccount'];
  paces?: readonly PaceRow[];
}): ReactElement {
  const { id, name, platform, monthlyTarget } = props.account;
  const titleOf = usePlatformTitle();
  const say = useServerText();
  const row = props.paces?.find(({ accounts }) => accounts.some((each) => each.id === id));
  const own = row?.accounts.find((each) => each.id === id);
  const differs = monthlyTarget && own && own.pace.verdict !== row?.pace.verdict;
  return (
    <li>
      <bdi>{name}</bdi> · {titleOf(platform)} {differs && <Verdict pace={own.pace} />}
      {own?.problem && (
        <p className="text-warning">{say(own.problem.message, { code: own.problem.code })}</p>
      )}
    </li>
  );
}

export function ClientRow({ client, accounts, paces }: ClientRowProps): ReactElement {
  const words = useWords();
  const [isEditing, setEditing] = useState(false);
  const canEdit = useCan('manage_connections');
  return (
    <li className="grid gap-x-10 gap-y-3 px-4 py-4 sm:px-5 md:grid-cols-2">
      <div className="min-w-0">
        <div className="flex min-h-6 items-center gap-1">
          <h2 className="min-w-0 font-semibold">
            <bdi>{client?.label ?? words.noClient}</bdi>
          </h2>
          {client && canEdit && (
            <Button
              look="quiet"
              size="small"
              icon={Pencil}
              aria-label={words.changeOf(client.label)}
              title={words.change}
              className="-my-2"
              onClick={() => setEditing(true)}
            />
          )}
        </div>
        <ul className="mt-0.5 flex flex-col gap-0.5 text-[0.8125rem] text-muted">
          {accounts.slice(0, ACCOUNTS_NAMED).map((account) => (
            <AccountLine key={account.id} account={account} paces={paces} />
          ))}
          {accounts.length > ACCOUNTS_NAMED && (
            <li>{words.andMore(accounts.length - ACCOUNTS_NAMED)}</li>
          )}
          {accounts.length === 0 && <li>{words.withoutAccounts}</li>}
        </ul>
      </div>
      <div className="flex min-w-0 flex-col gap-4 empty:hidden">
        {paces?.map((row) => (
          <PaceLine key={`${row.currency} ${row.sandbox}`} row={row} />
        ))}
        {!paces && client && accounts.length > 0 && (
          <div className="h-12 animate-pulse rounded-lg bg-sunken" />
        )}
      </div>
      {isEditing && client && (
        <ClientDialog client={client} accounts={accounts} onClose={() => setEditing(false)} />
      )}
    </li>
  );
}
