import { type ReactElement, type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { useAll } from '../api/lists';
import { useMe } from '../api/me';
import { useLanguage } from '../i18n/language';
import { Button } from '../ui/button';
import { Choice, SelectField, TextField } from '../ui/field';
import { Notice, ProblemNotice } from '../ui/notice';
import { Loaded } from '../ui/states';
import type { Offer } from './channel';
import { useSetupWords } from './setup-words';

const EXACT = { autoComplete: 'off', spellCheck: false, required: true };

function TelegramFields(): ReactElement {
  const words = useSetupWords();
  const [botToken, setBotToken] = useState('');
  const chats = api.useMutation('post', '/v1/channels/telegram-chats');
  const found = chats.data?.items;
  return (
    <>
      <TextField
        {...EXACT}
        label={words.botToken}
        hint={words.telegramTokenHint}
        name="botToken"
        onChange={({ target }) => (setBotToken(target.value), chats.reset())}
      />
      {found?.length ? (
        <SelectField label={words.chat} name="chatId" autoFocus>
          {found.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
      ) : (
        <div className="flex flex-col items-start gap-2">
          <TextField
            {...EXACT}
            label={words.chatId}
            hint={words.chatHint}
            name="chatId"
            className="w-full"
          />
          <Button
            size="small"
            disabled={!botToken}
            isBusy={chats.isPending}
            onClick={() => chats.mutate({ body: { botToken } })}
          >
            {words.findChats}
          </Button>
        </div>
      )}
      {found?.length === 0 && <Notice role="status">{words.noChats}</Notice>}
      <ProblemNotice error={chats.error} />
      <Choice name="mode" value="webhook" label={words.webhookMode} hint={words.webhookModeHint} />
    </>
  );
}

function EmailFields(): ReactElement {
  const words = useSetupWords();
  const { memberId } = useMe();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium">{words.recipients}</legend>
      <Loaded query={useAll('/v1/members')}>
        {(members) => (
          <div className="max-h-48 overflow-y-auto">
            {members.map(({ id, email }) => (
              <Choice
                key={id}
                name="memberIds"
                value={id}
                label={email ?? id}
                defaultChecked={id === memberId}
              />
            ))}
          </div>
        )}
      </Loaded>
    </fieldset>
  );
}

export function DestinationFields({ kind, fields }: Offer): ReactNode {
  const language = useLanguage();
  if (kind === 'telegram') return <TelegramFields />;
  if (kind === 'email') return <EmailFields />;
  return fields.map(({ name, label, hint, placeholder }) => (
    <TextField
      {...EXACT}
      key={name}
      name={name}
      label={label[language]}
      hint={hint?.[language]}
      placeholder={placeholder}
    />
  ));
}
