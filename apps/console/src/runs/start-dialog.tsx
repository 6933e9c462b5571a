import { Cpu, KeyRound } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useLocation } from 'wouter';
import { api, type Schemas } from '../api/client';
import { type ItemOf, useAll } from '../api/lists';
import { useCan, useIsLimited, useMe } from '../api/me';
import { useFeeCurrency } from '../balance/fee-currency';
import { AmountField } from '../ui/amount-field';
import { LinkButton } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { SelectField, TextArea, TextField } from '../ui/field';
import { Form } from '../ui/form';
import { Empty, Loaded } from '../ui/states';
import { SubmitRow } from '../ui/submit-row';
import { useWords } from './words';

const USUAL_FEES: Record<string, string> = { USD: '1', RUB: '100' };

interface FormProps {
  readonly keys: readonly ItemOf<'/v1/keys'>[];
  readonly models: readonly Schemas['ModelEndpoint'][];
  readonly onClose: () => void;
}

function StartForm({ keys, models, onClose }: FormProps): ReactElement {
  const words = useWords();
  const [, navigate] = useLocation();
  const isLimited = useIsLimited();
  const currency = useFeeCurrency();
  const [maxFees, setMaxFees] = useState<string>();
  const start = api.useMutation('post', '/v1/runs', {
    onSuccess: ({ id }) => navigate(`/runs/${id}`),
  });
  if (models.length === 0) {
    const action = !isLimited && <LinkButton href="/models">{words.models}</LinkButton>;
    return <Empty icon={Cpu} title={words.needsModel} action={action} />;
  }
  if (keys.length === 0) {
    const action = <LinkButton href="/keys">{words.key}</LinkButton>;
    return <Empty icon={KeyRound} title={words.needsKey} action={action} />;
  }
  return (
    <Form
      onSubmit={(text) => {
        const limits = {
          maxSteps: Number(text('steps')),
          maxTokens: Number(text('tokens')),
          maxFees,
        };
        const choices = { keyId: text('key'), endpointId: text('model') };
        start.mutate({ body: { task: text('task'), ...choices, ...limits } });
      }}
    >
      <TextArea
        name="task"
        label={words.task}
        placeholder={words.taskExample}
        rows={4}
        maxLength={20_000}
        required
        autoFocus
      />
      <SelectField name="key" label={words.key} hint={words.keyHint}>
        {keys.map(({ id, name, access }) => (
          <option key={id} value={id}>
            {access === 'read' ? `${name} (${words.readOnly})` : name}
          </option>
        ))}
      </SelectField>
      <SelectField name="model" label={words.model}>
        {models.map(({ id, name, model }) => (
          <option key={id} value={id}>
            {name} ({model})
          </option>
        ))}
      </SelectField>
      <fieldset className="grid min-w-0 gap-3 sm:grid-cols-3">
        <legend className="mb-1.5 text-muted">{words.limits}</legend>
        <TextField
          name="steps"
          label={words.steps}
          type="number"
          min={1}
          max={200}
          defaultValue={25}
          required
        />
        <TextField
          name="tokens"
          label={words.tokens}
          type="number"
          min={1}
          defaultValue={500_000}
          required
        />
        {currency && (
          <AmountField
            label={`${words.fees}, ${currency}`}
            defaultValue={USUAL_FEES[currency]}
            required
            onAmount={setMaxFees}
          />
        )}
      </fieldset>
      <SubmitRow submitLabel={words.start} mutation={start} onCancel={onClose} />
    </Form>
  );
}

export function StartDialog({ onClose }: { readonly onClose: () => void }): ReactElement {
  const { memberId } = useMe();
  const canUseAny = useCan('manage_keys');
  const keys = useAll('/v1/keys');
  const models = api.useQuery('get', '/v1/model-endpoints');
  const isUsable = (key: ItemOf<'/v1/keys'>): boolean =>
    (canUseAny || key.memberId === memberId) &&
    (key.expiresAt === null || Date.parse(key.expiresAt) > Date.now());
  return (
    <Dialog title={useWords().start} onClose={onClose}>
      <Loaded query={keys}>
        {(all) => (
          <Loaded query={models}>
            {({ items }) => (
              <StartForm keys={all.filter(isUsable)} models={items} onClose={onClose} />
            )}
          </Loaded>
        )}
      </Loaded>
    </Dialog>
  );
}
