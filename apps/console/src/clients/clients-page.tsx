import { BriefcaseBusiness, Plug, Tags } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api, following, type Schemas } from '../api/client';
import { useAll } from '../api/lists';
import { useCan } from '../api/me';
import { Button, LinkButton } from '../ui/button';
import { LongRows } from '../ui/long-rows';
import { ProblemNotice } from '../ui/notice';
import { Card, Page } from '../ui/page';
import { Segments } from '../ui/segments';
import { Empty, Loaded } from '../ui/states';
import { AccountsForm } from './accounts-form';
import { type ClientGroup, ClientRow } from './client-row';
import { useClients } from './clients';
import type { PaceRow } from './pace';
import { useWords } from './words';

const ROWS_AT_FIRST = 50;

/** An account that strays counts even if its client's others make up for it. */
const isOffPace = (row: PaceRow): boolean =>
  [row, ...row.accounts].some(({ pace }) => !['on_pace', 'no_target'].includes(pace.verdict));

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
  const pacesOf = ({ client }: ClientGroup): PaceRow[] | undefined =>
    paces?.filter(({ clientId }) => clientId === (client?.id ?? null));
  const views = { all: groups, offPace: groups.filter((group) => pacesOf(group)?.some(isOffPace)) };
  const [chosen, setView] = useState<keyof typeof views>('all');
  const hasChoice = views.offPace.length > 0 && views.offPace.length < groups.length;
  const view = hasChoice ? chosen : 'all';
  return (
    <>
      <ProblemNotice error={pace.error} />
      {hasChoice && (
        <div className="sm:self-start">
          <Segments
            label={words.show}
            value={view}
            options={(['all', 'offPace'] as const).map((value) => ({
              value,
              label: `${words.views[value]} (${views[value].length})`,
            }))}
            onChange={setView}
          />
        </div>
      )}
      <Card isFlush>
        <LongRows
          label={words.title}
          items={views[view]}
          rowsAtFirst={ROWS_AT_FIRST}
          textOf={(group) =>
            [group.client?.label, ...group.accounts.map(({ name }) => name)].join(' ')
          }
        >
          {(group) => <ClientRow key={group.client?.id ?? ''} {...group} paces={pacesOf(group)} />}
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
