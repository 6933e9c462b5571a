import { Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api } from '../api/client';
import { type Limit, LimitField } from '../clients/limit-field';
import { useCommonWords } from '../i18n/common-words';
import { Button } from '../ui/button';
import { Copyable } from '../ui/copyable';
import { ConfirmDialog } from '../ui/dialog';
import { Choice } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { type ChannelDialogProps, pathOf } from './channel';
import { PreferenceFields, preferencesIn } from './preferences';
import { useSetupWords } from './setup-words';
import { useWords } from './words';

export function SettingsDialog({ channel, onClose }: ChannelDialogProps): ReactElement {
  const words = useWords();
  const setup = useSetupWords();
  const common = useCommonWords();
  const [isRemoving, setRemoving] = useState(false);
  const [limit, setLimit] = useState<Limit>(channel.clientIds);
  const clientIds = limit === channel.clientIds ? undefined : limit;
  const save = api.useMutation('patch', '/v1/channels/{id}', { onSuccess: onClose });
  const remove = api.useMutation('delete', '/v1/channels/{id}', { onSuccess: onClose });
  if (isRemoving) {
    return (
      <ConfirmDialog
        isDangerous
        title={words.removeTitle(channel.name)}
        description={words.removeEffect}
        confirmLabel={words.remove}
        mutation={remove}
        onConfirm={() => remove.mutate(pathOf(channel))}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      isWide
      title={channel.name}
      submitLabel={common.save}
      mutation={save}
      onSubmit={(_text, form) =>
        save.mutate({
          ...pathOf(channel),
          body: { ...preferencesIn(form), clientIds, paused: form.has('paused') },
        })
      }
      onClose={onClose}
    >
      <PreferenceFields {...channel} />
      <LimitField of="channel" value={limit} onChange={setLimit} />
      {channel.requestUrl && (
        <div className="flex flex-col gap-1.5">
          <p className="text-[0.8125rem] text-muted">{setup.requestUrlHint}</p>
          <Copyable text={channel.requestUrl} label="Request URL" />
        </div>
      )}
      <div className="flex flex-wrap items-center justify-between gap-3 border-t pt-3">
        <Choice
          name="paused"
          label={words.pause}
          hint={words.pauseHint}
          defaultChecked={channel.paused}
        />
        <Button size="small" icon={Trash2} onClick={() => setRemoving(true)}>
          {words.remove}
        </Button>
      </div>
    </FormDialog>
  );
}
