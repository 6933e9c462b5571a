import { type ReactElement, type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { useAll } from '../api/lists';
import { type Limit, LimitField, useLimitText } from '../clients/limit-field';
import { useFormat } from '../i18n/format';
import { Button } from '../ui/button';
import { Copyable } from '../ui/copyable';
import { DoneDialog } from '../ui/done-dialog';
import { FormDialog } from '../ui/form-dialog';
import { ProblemNotice } from '../ui/notice';
import { Card } from '../ui/page';
import { Row, Rows } from '../ui/rows';
import { type GrantableRole, RoleChoices } from './role-choices';
import { useWords } from './words';

export function InviteDialog({ onClose }: { readonly onClose: () => void }): ReactElement {
  const words = useWords();
  const format = useFormat();
  const [role, setRole] = useState<GrantableRole>('viewer');
  const [limit, setLimit] = useState<Limit>(null);
  const clientIds = role === 'admin' ? null : limit;
  const invite = api.useMutation('post', '/v1/invitations', { gcTime: 0 });
  const made = invite.data;
  if (made) {
    const terms = words.linkTerms(words.roles[made.role].label, format.dateTime(made.expiresAt));
    return (
      <DoneDialog title={words.link} description={terms} onClose={onClose}>
        <Copyable label={words.link} text={made.url} />
      </DoneDialog>
    );
  }
  return (
    <FormDialog
      title={words.inviteTitle}
      description={words.inviteHint}
      submitLabel={words.createLink}
      mutation={invite}
      onSubmit={() => invite.mutate({ body: { role, clientIds } })}
      onClose={onClose}
    >
      <RoleChoices value={role} onChange={setRole} />
      {role !== 'admin' && <LimitField of="member" value={limit} onChange={setLimit} />}
    </FormDialog>
  );
}

export function OpenInvitations(): ReactNode {
  const words = useWords();
  const format = useFormat();
  const limitText = useLimitText();
  const invitations = useAll('/v1/invitations');
  const withdraw = api.useMutation('delete', '/v1/invitations/{id}');
  if (!invitations.data?.length) return <ProblemNotice error={invitations.error} />;
  return (
    <>
      <Card title={words.invitations} isFlush>
        <Rows label={words.invitations}>
          {invitations.data.map(({ id, role, clientIds, expiresAt }) => (
            <Row
              key={id}
              title={words.roles[role].label}
              badges={clientIds && <span className="text-muted">{limitText(clientIds)}</span>}
              actions={
                <Button
                  size="small"
                  isBusy={withdraw.isPending && withdraw.variables.params.path.id === id}
                  onClick={() => withdraw.mutate({ params: { path: { id } } })}
                >
                  {words.withdraw}
                </Button>
              }
            >
              {words.until(format.dateTime(expiresAt))}
            </Row>
          ))}
        </Rows>
      </Card>
      <ProblemNotice error={withdraw.error} />
    </>
  );
}
