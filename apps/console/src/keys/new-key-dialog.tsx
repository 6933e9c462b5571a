import { type ReactElement, useState } from 'react';
import { api } from '../api/client';
import { useFeeCurrency } from '../balance/fee-currency';
import { AmountField } from '../ui/amount-field';
import { Choices } from '../ui/choices';
import { DoneDialog } from '../ui/done-dialog';
import { SelectField, TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { KeyHandover } from './key-handover';
import { ACCESSES, type Scope, ScopeField, scopeLists } from './scope-field';
import { useWords } from './words';

const LIFETIMES_DAYS = [7, 30, 90, 365];
const DAY_MS = 86_400_000;

/** `lastDay` counts whole, in the reader's time zone. */
function expiryOf(lifetime: string, lastDay: string): string | undefined {
  if (lifetime === 'never') return undefined;
  const end = lifetime === 'date' ? `${lastDay}T23:59:59` : Date.now() + Number(lifetime) * DAY_MS;
  return new Date(end).toISOString();
}

/** In the reader's time zone. Swedish writes a date as a date field does. */
const today = (): string => new Date().toLocaleDateString('sv');

export function NewKeyDialog({ onClose }: { readonly onClose: () => void }): ReactElement {
  const words = useWords();
  const currency = useFeeCurrency();
  const create = api.useMutation('post', '/v1/keys', { gcTime: 0 });
  const [access, setAccess] = useState<(typeof ACCESSES)[number]>('read');
  const [scope, setScope] = useState<Scope>({ reach: 'all', ids: [] });
  const [lifetime, setLifetime] = useState('never');
  const [dailyFeeCap, setDailyFeeCap] = useState<string>();
  const [wasTried, setTried] = useState(false);
  const isScopeEmpty = scope.reach !== 'all' && scope.ids.length === 0;

  function submit(text: (name: string) => string): void {
    setTried(true);
    if (isScopeEmpty) return;
    create.mutate({
      body: {
        name: text('name'),
        access,
        ...scopeLists(scope),
        expiresAt: expiryOf(lifetime, text('lastDay')),
        dailyFeeCap,
      },
    });
  }

  if (create.data) {
    return (
      <DoneDialog title={words.ready} description={create.data.name} isWide onClose={onClose}>
        <KeyHandover secret={create.data.key} />
      </DoneDialog>
    );
  }
  return (
    <FormDialog
      title={words.createTitle}
      submitLabel={words.create}
      isWide
      mutation={create}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        label={words.name}
        hint={words.nameHint}
        name="name"
        autoComplete="off"
        maxLength={100}
        required
      />
      <Choices
        label={words.access}
        name="access"
        value={access}
        options={ACCESSES.map((value) => ({ value, ...words.accesses[value] }))}
        onChange={setAccess}
      />
      <ScopeField
        scope={scope}
        error={wasTried && isScopeEmpty ? words.chooseOne : undefined}
        onChange={setScope}
      />
      <div className="grid items-start gap-4 sm:grid-cols-2">
        <div className="flex flex-col gap-4">
          <SelectField
            label={words.expiry}
            value={lifetime}
            onChange={({ target }) => setLifetime(target.value)}
          >
            <option value="never">{words.never}</option>
            {LIFETIMES_DAYS.map((days) => (
              <option key={days} value={days}>
                {words.inDays(days)}
              </option>
            ))}
            <option value="date">{words.onDate}</option>
          </SelectField>
          {lifetime === 'date' && (
            <TextField
              label={words.lastDay}
              name="lastDay"
              type="date"
              min={today()}
              max="9998-12-31"
              required
            />
          )}
        </div>
        <AmountField label={words.feeCap} currency={currency} onAmount={setDailyFeeCap} />
      </div>
    </FormDialog>
  );
}
