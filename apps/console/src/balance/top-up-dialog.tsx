import { type ReactElement, useState } from 'react';
import { api, type Got } from '../api/client';
import { useFormat } from '../i18n/format';
import { AmountField } from '../ui/amount-field';
import { Button } from '../ui/button';
import { FormDialog } from '../ui/form-dialog';
import { Notice } from '../ui/notice';
import { useWords } from './words';

const SUGGESTED = ['10', '20', '50', '100'];

interface TopUpDialogProps {
  readonly billing: Got<'/v1/billing'>;
  readonly onClose: () => void;
}

export function TopUpDialog({ billing, onClose }: TopUpDialogProps): ReactElement {
  const words = useWords();
  const format = useFormat();
  const { mode, minimum, maximum } = billing;
  const { currency } = minimum;
  // Counting the picks starts the field afresh, even on the same amount.
  const [picked, setPicked] = useState({ amount: '20', count: 0 });
  const [amount, setAmount] = useState<string | undefined>(picked.amount);
  const [fault, setFault] = useState<string>();
  const start = api.useMutation('post', '/v1/top-ups', {
    onSuccess: ({ checkoutUrl }) => location.assign(checkoutUrl),
  });

  function change(next: string | undefined): void {
    setAmount(next);
    setFault(undefined);
  }

  function submit(): void {
    if (amount === undefined) return;
    if (Number(amount) < Number(minimum.amount) || Number(amount) > Number(maximum.amount)) {
      setFault(words.outOfRange(format.money(minimum), format.money(maximum)));
    } else if (/\.\d\d0*[1-9]/.test(amount)) setFault(words.wholeCents);
    else start.mutate({ body: { amount, currency } });
  }

  return (
    <FormDialog
      title={words.addCredit}
      description={words.addCreditHint}
      submitLabel={words.toPayment}
      mutation={start}
      onSubmit={submit}
      onClose={onClose}
    >
      <AmountField
        key={picked.count}
        required
        label={words.amount(currency)}
        currency={currency}
        defaultValue={picked.amount}
        error={fault}
        onAmount={change}
      />
      <div className="grid grid-cols-4 gap-2">
        {SUGGESTED.map((each) => (
          <Button
            key={each}
            aria-pressed={Number(each) === Number(amount)}
            className="aria-pressed:border-brand aria-pressed:bg-brand-soft aria-pressed:text-brand"
            onClick={() => {
              setPicked({ amount: each, count: picked.count + 1 });
              change(each);
            }}
          >
            {format.money({ amount: each, currency }, { minimumFractionDigits: 0 })}
          </Button>
        ))}
      </div>
      {mode === 'sandbox' && <Notice>{words.sandbox}</Notice>}
    </FormDialog>
  );
}
