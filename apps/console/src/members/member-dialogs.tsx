import { type ReactElement, useState } from 'react';
import { usePlatformTitle } from '../api/catalog';
import { api } from '../api/client';
import { type ItemOf, useAll } from '../api/lists';
import { useMe } from '../api/me';
import { type Limit, LimitField } from '../clients/limit-field';
import { useCommonWords } from '../i18n/common-words';
import { ConfirmDialog } from '../ui/dialog';
import { FormDialog } from '../ui/form-dialog';
import { Notice } from '../ui/notice';
import { RoleChoices } from './role-choices';
import { useWords } from './words';

export interface MemberDialogProps {
  readonly member: ItemOf<'/v1/members'>;
  readonly onClose: () => void;
}

export function RoleDialog({ member, onClose }: MemberDialogProps): ReactElement {
  const words = useWords();
  const common = useCommonWords();
  const isMe = useMe().memberId === member.id;
  const [role, setRole] = useState(member.role === 'owner' ? 'admin' : member.role);
  const [limit, setLimit] = useState<Limit>(member.clientIds);
  const clientIds = role === 'admin' ? null : limit;
  const change = api.useMutation('patch', '/v1/members/{id}', { onSuccess: onClose });
  const isChanged = role !== member.role;
  return (
    <FormDialog
      title={words.changeRole}
      description={member.email}
      submitLabel={common.save}
      mutation={change}
      onSubmit={() =>
        change.mutate({ params: { path: { id: member.id } }, body: { role, clientIds } })
      }
      onClose={onClose}
    >
      <RoleChoices value={role} onChange={setRole} />
      {role !== 'admin' && <LimitField of="member" value={limit} onChange={setLimit} />}
      {role === 'admin' && member.clientIds && (
        <Notice tone="warning" role="status">
          {words.adminSeesAll}
        </Notice>
      )}
      {role === 'approver' && clientIds && clientIds !== member.clientIds && (
        <Notice tone="warning" role="status">
          {words.keysNarrow}
        </Notice>
      )}
      {isChanged && role === 'viewer' && (
        <Notice tone="warning" role="status">
          {words.losesKeys}
        </Notice>
      )}
      {isChanged && isMe && (
        <Notice tone="warning" role="status">
          {words.ownRole}
        </Notice>
      )}
    </FormDialog>
  );
}

export function RemoveDialog({ member, onClose }: MemberDialogProps): ReactElement {
  const words = useWords();
  const titleOf = usePlatformTitle();
  const theirs = useAll('/v1/connections').data?.filter((each) => each.authorisedBy === member.id);
  const remove = api.useMutation('delete', '/v1/members/{id}', { onSuccess: onClose });
  return (
    <ConfirmDialog
      title={words.removeTitle(member.email ?? member.id)}
      description={words.removeEffect}
      confirmLabel={words.remove}
      isDangerous
      mutation={remove}
      onConfirm={() => remove.mutate({ params: { path: { id: member.id } } })}
      onClose={onClose}
    >
      {theirs && theirs.length > 0 && (
        <Notice tone="warning" title={words.theirConnections}>
          <ul className="mb-1 list-disc pl-4">
            {theirs.map(({ id, platform, accounts }) => (
              <li key={id}>
                {titleOf(platform)}: <bdi>{accounts[0]?.name}</bdi>
                {accounts.length > 1 && words.andMore(accounts.length - 1)}
              </li>
            ))}
          </ul>
          {words.reconnectTheirs}
        </Notice>
      )}
    </ConfirmDialog>
  );
}

export function TransferDialog({ member, onClose }: MemberDialogProps): ReactElement {
  const words = useWords();
  const transfer = api.useMutation('post', '/v1/members/{id}/transfer-ownership', {
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      title={words.transferTitle(member.email ?? member.id)}
      description={words.transferEffect}
      confirmLabel={words.transferConfirm}
      isDangerous
      mutation={transfer}
      onConfirm={() => transfer.mutate({ params: { path: { id: member.id } } })}
      onClose={onClose}
    />
  );
}
