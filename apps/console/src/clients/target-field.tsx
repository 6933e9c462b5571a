import type { ReactElement } from 'react';
import { AmountField } from '../ui/amount-field';
import type { Labelled } from '../ui/field';
import type { Account, Draft } from './account-terms';
import { useWords } from './words';

interface TargetFieldProps extends Labelled {
  readonly account: Account;
  readonly draft: Draft | undefined;
  readonly onDraft: (draft: Draft) => void;
}

export function TargetField({
  account,
  draft,
  onDraft,
  ...labelled
}: TargetFieldProps): ReactElement {
  const { target = account.monthlyTarget?.amount } = draft ?? {};
  return (
    <AmountField
      {...labelled}
      placeholder={useWords().verdicts.no_target}
      currency={account.currency}
      defaultValue={target ?? undefined}
      onAmount={(amount, isEmpty) =>
        onDraft({
          target: isEmpty || Number(amount) === 0 ? null : amount,
          isUnreadable: !isEmpty && amount === undefined,
        })
      }
    />
  );
}
