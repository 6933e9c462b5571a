import { type ReactElement, useState } from 'react';
import { api } from '../api/client';
import type { ItemOf } from '../api/lists';
import { useFeeCurrency } from '../balance/fee-currency';
import { useCommonWords } from '../i18n/common-words';
import { AmountField } from '../ui/amount-field';
import { ConfirmDialog } from '../ui/dialog';
import { FormDialog } from '../ui/form-dialog';
import { useWords } from './words';

export interface KeyDialogProps {
  readonly apiKey: ItemOf<'/v1/keys'>;
  readonly onClose: () => void;
}

export function RevokeDialog({ apiKey, onClose }: KeyDialogProps): ReactElement {
  const words = useWords();
  const revoke = api.useMutation('delete', '/v1/keys/{id}', { onSuccess: onClose });
  return (
    <ConfirmDialog
      title={words.revokeTitle(apiKey.name)}
      description={words.revokeEffect}
      confirmLabel={words.revoke}
      isDangerous
      mutation={revoke}
      onConfirm={() => revoke.mutate({ params: { path: { id: apiKey.id } } })}
      onClose={onClose}
    />
  );
}

export function FeeCapDialog({ apiKey, onClose }: KeyDialogProps): ReactElement {
  const words = useWords();
  const common = useCommonWords();
  const currency = useFeeCurrency();
  const [dailyFeeCap, setDailyFeeCap] = useState(apiKey.dailyFeeCap);
  const save = api.useMutation('put', '/v1/keys/{id}/fee-cap', { onSuccess: onClose });
  return (
    <FormDialog
      title={apiKey.name}
      description={words.capHint}
      submitLabel={common.save}
      mutation={save}
      onSubmit={() => save.mutate({ params: { path: { id: apiKey.id } }, body: { dailyFeeCap } })}
      onClose={onClose}
    >
      <AmountField
        label={words.feeCap}
        currency={currency}
        defaultValue={apiKey.dailyFeeCap ?? undefined}
        onAmount={(amount) => setDailyFeeCap(amount ?? null)}
      />
    </FormDialog>
  );
}
