import { type ReactElement, useState } from 'react';
import { api } from '../api/client';
import { useCommonWords } from '../i18n/common-words';
import { AmountField } from '../ui/amount-field';
import { Choices } from '../ui/choices';
import { Choice, TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { settingsOf, type Watch } from './watch';
import { useWords } from './words';

interface ClientsProps {
  readonly chosen: string[] | null;
  readonly onChange: (chosen: string[] | null) => void;
}

function Clients({ chosen, onChange }: ClientsProps): ReactElement | null {
  const words = useWords();
  const clients = api.useQuery('get', '/v1/clients').data?.items ?? [];
  if (clients.length === 0 && !chosen) return null;
  return (
    <>
      <Choices
        label={words.accounts}
        name="accounts"
        value={chosen ? 'some' : 'all'}
        options={[
          { value: 'all', label: words.all, hint: words.allHint },
          { value: 'some', label: words.some },
        ]}
        onChange={(value) => onChange(value === 'all' ? null : [])}
      />
      {chosen && (
        <fieldset className="max-h-48 min-w-0 overflow-y-auto rounded-lg border px-3 py-1.5">
          <legend className="sr-only">{words.clients}</legend>
          {clients.map(({ id, label }) => (
            <Choice
              key={id}
              ref={(box) => box?.setCustomValidity(chosen.length > 0 ? '' : words.chooseClient)}
              label={<bdi>{label}</bdi>}
              checked={chosen.includes(id)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, id] : chosen.filter((each) => each !== id))
              }
            />
          ))}
        </fieldset>
      )}
    </>
  );
}

export function SettingsDialog(props: { watch: Watch; onClose: () => void }): ReactElement {
  const { watch, onClose } = props;
  const words = useWords();
  const common = useCommonWords();
  const save = api.useMutation('put', '/v1/watch', { onSuccess: onClose });
  const [clientIds, setClientIds] = useState(watch.clientIds);
  const [multiple, setMultiple] = useState(String(watch.spikeMultiple));
  const [days, setDays] = useState(String(watch.fundsDays));
  const [minimums, setMinimums] = useState(watch.minimums);
  const numbers = { spikeMultiple: Number(multiple), fundsDays: Number(days) };
  return (
    <FormDialog
      title={words.title}
      submitLabel={watch.enabled ? common.save : words.turnOn}
      mutation={save}
      onSubmit={() =>
        save.mutate(settingsOf(watch, { enabled: true, clientIds, minimums, ...numbers }))
      }
      onClose={onClose}
    >
      <Clients chosen={clientIds} onChange={setClientIds} />
      <TextField
        label={words.multiple}
        hint={words.multipleHint}
        type="number"
        min={1.5}
        max={20}
        step="any"
        value={multiple}
        onChange={({ target }) => setMultiple(target.value)}
        required
      />
      <fieldset className="grid grid-cols-2 gap-3" hidden={watch.minimums.length === 0}>
        <legend className="mb-1.5 font-medium">{words.minimum}</legend>
        {watch.minimums.map(({ amount, currency }) => (
          <AmountField
            key={currency}
            label={<span className="font-normal text-muted">{currency}</span>}
            defaultValue={amount}
            onAmount={(typed = amount) =>
              setMinimums((all) =>
                all.map((each) =>
                  each.currency === currency ? { currency, amount: typed } : each,
                ),
              )
            }
            required
          />
        ))}
      </fieldset>
      <TextField
        label={words.days}
        hint={words.daysHint}
        type="number"
        min={0}
        max={30}
        value={days}
        onChange={({ target }) => setDays(target.value)}
        required
      />
    </FormDialog>
  );
}
