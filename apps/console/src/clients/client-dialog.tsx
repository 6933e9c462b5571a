import { Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api, type Schemas } from '../api/client';
import { useCommonWords } from '../i18n/common-words';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { useWords } from './words';

interface ClientDialogProps {
  readonly client: Schemas['Client'];
  readonly onClose: () => void;
}

export function ClientDialog({ client: { id, label }, onClose }: ClientDialogProps): ReactElement {
  const words = useWords();
  const common = useCommonWords();
  const [isDeleting, setDeleting] = useState(false);
  const rename = api.useMutation('patch', '/v1/clients/{id}', { onSuccess: onClose });
  const remove = api.useMutation('delete', '/v1/clients/{id}', { onSuccess: onClose });
  const params = { path: { id } };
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
      mutation={rename}
      onSubmit={(text) => rename.mutate({ params, body: { label: text('label') } })}
      onClose={onClose}
    >
      <TextField label={words.label} name="label" defaultValue={label} maxLength={100} required />
      <Button size="small" icon={Trash2} className="self-start" onClick={() => setDeleting(true)}>
        {words.delete}
      </Button>
    </FormDialog>
  );
}
