import { BriefcaseBusiness, Plug, Tags } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api, following, type Schemas } from '../api/client';
import { useAll } from '../api/lists';
import { useCan } from '../api/me';
import { Button, LinkButton } from '../ui/button';
import { LongRows } from '../ui/long-rows';
import { ProblemNotice } from '../ui/notice';
import { Card, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { AccountsForm } from './accounts-form';
import { type ClientGroup, ClientRow } from './client-row';
import { useClients } from './clients';
import { useWords } from './words';

const ROWS_AT_FIRST = 50;

function ClientList({ accounts }: { accounts: readonly Schemas['AdAccount'][] }): ReactElement {
  const words = useWords();
  const pace = api.useQuery('get', '/v1/pace', {}, following('access', 'adAccounts'));
  const paces = pace.data?.items ?? (pace.error ? [] : undefined);
  const groups = [...useClients(), undefined]
    .map((client): ClientGroup => ({
      client,
      accounts: accounts.filter((account) => account.client?.id === client?.id),
    }))
    .filter((group) => group.client ?? group.accounts.length > 0);
  return (
    <>
      <ProblemNotice error={pace.error} />
      <Card isFlush>
        <LongRows
          label={words.title}
          items={groups}
          rowsAtFirst={ROWS_AT_FIRST}
          textOf={(group) =>
            [group.client?.label, ...group.accounts.map(({ name }) => name)].join(' ')
          }
        >
          {(group) => (
            <ClientRow
              key={group.client?.id ?? ''}
              {...group}
              paces={paces?.filter(({ clientId }) => clientId === (group.client?.id ?? null))}
            />
          )}
        </LongRows>
      </Card>
      <p className="text-[0.8125rem] text-muted">{words.method}</p>
    </>
  );
}

export default function ClientsPage(): ReactElement {
  const words = useWords();
  const canEdit = useCan('manage_connections');
  const query = useAll('/v1/accounts');
  const hasClients = useClients().length > 0;
  const [isEditing, setEditing] = useState(false);
  const isUsed = hasClients || query.data?.some((each) => each.client ?? each.monthlyTarget);
  const edit = canEdit && (
    <Button look="primary" icon={Tags} onClick={() => setEditing(true)}>
      {words.edit}
    </Button>
  );

  function contentOf(accounts: Schemas['AdAccount'][]): ReactElement {
    if (isEditing) return <AccountsForm accounts={accounts} onClose={() => setEditing(false)} />;
    if (isUsed) return <ClientList accounts={accounts} />;
    const connect = canEdit && <LinkButton href="/connections">{words.connect}</LinkButton>;
    return (
      <Card>
        {accounts.length === 0 ? (
          <Empty icon={Plug} title={words.noAccounts} action={connect} />
        ) : (
          <Empty icon={BriefcaseBusiness} title={words.empty} action={edit}>
            {words.emptyHint}
          </Empty>
        )}
      </Card>
    );
  }

  return (
    <Page
      title={words.title}
      description={words.description}
      actions={isUsed && !isEditing && edit}
    >
      <Loaded query={query}>{contentOf}</Loaded>
    </Page>
  );
}
