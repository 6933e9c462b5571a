import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { usePlatformTitle } from '../api/catalog';
import { api, http, type Schemas } from '../api/client';
import { useCommonWords } from '../i18n/common-words';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { type Account, changeOf, type Draft, saveChanges } from './account-terms';
import { TargetField } from './target-field';
import { useWords } from './words';

interface ClientDialogProps {
  readonly client: Schemas['Client'];
  readonly accounts: readonly Account[];
  readonly onClose: () => void;
}

export function ClientDialog({
  client: { id, label },
  accounts,
  onClose,
}: ClientDialogProps): ReactElement {
  const words = useWords();
  const common = useCommonWords();
  const [isDeleting, setDeleting] = useState(false);
  const titleOf = usePlatformTitle();
  const [drafts, setDrafts] = useState<Record<string, Draft>>({});
  const remove = api.useMutation('delete', '/v1/clients/{id}', { onSuccess: onClose });
  const params = { path: { id } };
  const saving = useMutation({
    async mutationFn(typed: string) {
      if (typed !== label) await http.PATCH('/v1/clients/{id}', { params, body: { label: typed } });
      await saveChanges(accounts.flatMap((account) => changeOf(account, drafts[account.id])));
    },
    onSuccess: onClose,
  });
  if (isDeleting) {
    return (
      <ConfirmDialog
        isDangerous
        title={words.deleteTitle(label)}
        description={words.deleteEffect}
        confirmLabel={words.delete}
        mutation={remove}
        onConfirm={() => remove.mutate({ params })}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      title={label}
      submitLabel={common.save}
      mutation={saving}
      onSubmit={(text) => saving.mutate(text('label'))}
      onClose={onClose}
    >
      <TextField label={words.label} name="label" defaultValue={label} maxLength={100} required />
      {accounts.map((account) => (
        <TargetField
          key={account.id}
          label={words.targetOf(`${account.name}, ${titleOf(account.platform)}`)}
          account={account}
          draft={drafts[account.id]}
          onDraft={(draft) => setDrafts({ ...drafts, [account.id]: draft })}
        />
      ))}
      <Button size="small" icon={Trash2} className="self-start" onClick={() => setDeleting(true)}>
        {words.delete}
      </Button>
    </FormDialog>
  );
}
