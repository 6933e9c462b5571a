import { type ReactElement, useState } from 'react';
import { usePlatforms, usePlatformTitle } from '../api/catalog';
import { api, type Schemas } from '../api/client';
import { type ItemOf, useAll } from '../api/lists';
import { useCan } from '../api/me';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { LongRows } from '../ui/long-rows';
import { Card } from '../ui/page';
import { Row } from '../ui/rows';
import { GoalsDialog } from './goals-dialog';
import { useWords } from './words';

type Connection = ItemOf<'/v1/connections'>;

function AccountRow({ account }: { readonly account: Schemas['AdAccount'] }): ReactElement {
  const words = useWords();
  const [isChoosing, setChoosing] = useState(false);
  const hasGoals = usePlatforms().find((platform) => platform.id === account.platform)?.hasGoals;
  const canChooseGoals = useCan('manage_connections') && hasGoals;
  const { id, name, currency, timeZone, status, goalIds } = account;
  return (
    <Row
      title={name}
      badges={status !== 'connected' && <Badge tone="warning">{words.statuses[status]}</Badge>}
      actions={
        canChooseGoals && (
          <Button look="quiet" size="small" onClick={() => setChoosing(true)}>
            {words.goals}
          </Button>
        )
      }
    >
      {[id, currency, timeZone].join(' · ')}
      {goalIds && <p>{words.goalsOf(Array.from(goalIds).join(', '))}</p>}
      {isChoosing && <GoalsDialog account={account} onClose={() => setChoosing(false)} />}
    </Row>
  );
}

function DisconnectDialog(props: { connection: Connection; onClose: () => void }): ReactElement {
  const { id, platform, sandbox, accounts } = props.connection;
  const words = useWords();
  const titleOf = usePlatformTitle();
  const remove = api.useMutation('delete', '/v1/connections/{id}', { onSuccess: props.onClose });
  return (
    <ConfirmDialog
      title={words.disconnectTitle(titleOf(platform))}
      description={words.disconnectEffect(accounts.length)}
      confirmLabel={words.disconnect}
      isDangerous
      mutation={remove}
      onConfirm={() => remove.mutate({ params: { path: { id } } })}
      onClose={props.onClose}
    >
      {!sandbox && <Notice>{words.notRevoked}</Notice>}
    </ConfirmDialog>
  );
}

interface ConnectionCardProps {
  readonly connection: Connection;
  readonly onRenew: () => void;
}

export function ConnectionCard({ connection, onRenew }: ConnectionCardProps): ReactElement {
  const { platform, sandbox, status, accounts, authorisedBy } = connection;
  const members = useAll('/v1/members').data;
  const isOrphaned = authorisedBy && members?.every(({ id }) => id !== authorisedBy);
  const words = useWords();
  const title = usePlatformTitle()(platform);
  const canManage = useCan('manage_connections');
  const [isDisconnecting, setDisconnecting] = useState(false);
  const isRefused = status === 'reconnect_needed';

  return (
    <Card
      isFlush
      title={
        <span className="flex flex-wrap items-center gap-2">
          {title}
          {sandbox && <Badge tone="info">{words.sandbox}</Badge>}
          <Badge tone={isRefused ? 'warning' : 'success'}>{words.statuses[status]}</Badge>
          {isOrphaned && <Badge tone="warning">{words.orphaned}</Badge>}
        </span>
      }
      description={isRefused ? words.refused : words.accounts(accounts.length)}
      actions={
        canManage && (
          <>
            <Button size="small" look={isRefused ? 'primary' : 'plain'} onClick={onRenew}>
              {words.reconnect}
            </Button>
            <Button size="small" onClick={() => setDisconnecting(true)}>
              {words.disconnect}
            </Button>
          </>
        )
      }
    >
      <LongRows label={title} items={accounts} textOf={({ id, name }) => `${name} ${id}`}>
        {(account) => <AccountRow key={account.id} account={account} />}
      </LongRows>
      {isDisconnecting && (
        <DisconnectDialog connection={connection} onClose={() => setDisconnecting(false)} />
      )}
    </Card>
  );
}
