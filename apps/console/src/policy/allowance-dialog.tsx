import { type ReactElement, useId, useState } from 'react';
import { useCommonWords } from '../i18n/common-words';
import { AmountField } from '../ui/amount-field';
import { TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { Notice } from '../ui/notice';
import {
  type Allowance,
  allowancesBesides,
  type Change,
  useAllowanceInWords,
  useCurrencies,
  usePolicyChange,
} from './policy';
import { Replay } from './replay';
import { useWords } from './words';

const DEFAULT_STEP_PERCENT = 20;

interface AllowanceDialogProps {
  readonly editing?: Allowance;
  readonly takenCurrencies: readonly string[];
  readonly onClose: () => void;
}

export function AllowanceDialog(props: AllowanceDialogProps): ReactElement {
  const { editing, takenCurrencies, onClose } = props;
  const words = useWords();
  const common = useCommonWords();
  const inWords = useAllowanceInWords();
  const change = usePolicyChange(onClose);
  const suggestionsId = useId();
  const suggestions = useCurrencies().filter((code) => !takenCurrencies.includes(code));

  const [typedCurrency, setCurrency] = useState(editing?.currency);
  const [threshold, setThreshold] = useState(editing?.threshold);
  const [dailyCap, setDailyCap] = useState(editing?.dailyCap);
  const [maxStepPercent, setStep] = useState(editing?.maxStepPercent ?? DEFAULT_STEP_PERCENT);
  const [wasTried, setTried] = useState(false);

  const currencyText = typedCurrency ?? suggestions[0] ?? '';
  const currency = currencyText.trim().toUpperCase();
  const isCode = /^[A-Z]{3}$/.test(currency);
  const isTaken = !editing && !change.isPending && takenCurrencies.includes(currency);
  const allowance =
    isCode && !isTaken && threshold && dailyCap && Number.isInteger(maxStepPercent)
      ? { currency, threshold, dailyCap, maxStepPercent }
      : undefined;
  const amountProps = { currency: isCode ? currency : undefined, required: true };

  const draft: Change | undefined =
    allowance &&
    ((policy) => ({ allowances: [...allowancesBesides(policy, currency), allowance] }));

  function save(): void {
    setTried(true);
    if (draft) change.mutate(draft);
  }

  return (
    <FormDialog
      isWide
      title={editing ? words.accountsIn(editing.currency) : words.add}
      description={words.stake}
      submitLabel={common.save}
      mutation={change}
      onSubmit={save}
      onClose={onClose}
    >
      {!editing && (
        <TextField
          label={words.currency}
          hint={words.currencyHint}
          error={isTaken ? words.currencyTaken : wasTried && !isCode && words.currencyWrong}
          list={suggestionsId}
          autoComplete="off"
          value={currencyText}
          onChange={({ target }) => setCurrency(target.value)}
          required
        />
      )}
      <datalist id={suggestionsId}>
        {suggestions.map((code) => (
          <option key={code} value={code} />
        ))}
      </datalist>
      <AmountField
        {...amountProps}
        label={words.threshold}
        defaultValue={editing?.threshold}
        onAmount={setThreshold}
      />
      <AmountField
        {...amountProps}
        label={words.dailyCap}
        defaultValue={editing?.dailyCap}
        onAmount={setDailyCap}
      />
      <TextField
        label={words.step}
        type="number"
        min={0}
        max={10_000}
        defaultValue={editing?.maxStepPercent ?? DEFAULT_STEP_PERCENT}
        onChange={({ target }) => setStep(target.valueAsNumber)}
        required
      />
      {allowance && <Notice>{inWords(allowance)}</Notice>}
      {draft && <Replay change={draft} />}
    </FormDialog>
  );
}
