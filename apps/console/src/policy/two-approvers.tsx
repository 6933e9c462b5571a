import { type ReactElement, useState } from 'react';
import { useCommonWords } from '../i18n/common-words';
import { AmountField } from '../ui/amount-field';
import { FormDialog } from '../ui/form-dialog';
import { OptionCard } from './option-card';
import { useOptionWords } from './option-words';
import {
  type Change,
  type Policy,
  useCurrencies,
  usePolicyChange,
  useTwoApproversInWords,
} from './policy';
import { Replay } from './replay';

type Props = Pick<Policy, 'twoApprovers'>;

function LimitsDialog({
  twoApprovers = [],
  onClose,
}: Props & { onClose: () => void }): ReactElement {
  const words = useOptionWords();
  const common = useCommonWords();
  const saving = usePolicyChange(onClose);
  const [amounts, setAmounts] = useState<Record<string, string | undefined>>(() =>
    Object.fromEntries(twoApprovers.map(({ currency, above }) => [currency, above])),
  );
  const known = [...new Set([...useCurrencies(), ...Object.keys(amounts)])].sort();
  const currencies = known.length > 0 ? known : ['USD'];
  const limits = currencies.flatMap((currency) => {
    const above = amounts[currency];
    return above === undefined ? [] : [{ currency, above }];
  });
  const draft: Change = () => ({ twoApprovers: limits });
  return (
    <FormDialog
      isWide
      title={words.two}
      description={words.twoHint}
      submitLabel={common.save}
      mutation={saving}
      onSubmit={() => saving.mutate(draft)}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        {currencies.map((currency, index) => (
          <AmountField
            key={currency}
            label={words.above(currency)}
            currency={currency}
            defaultValue={amounts[currency]}
            hint={amounts[currency] === undefined ? words.alwaysTwo : undefined}
            // With no amount at all, saving would turn the rule off.
            required={index === 0 && limits.length === 0}
            onAmount={(above) => setAmounts({ ...amounts, [currency]: above })}
          />
        ))}
      </div>
      {limits.length > 0 && <Replay change={draft} />}
    </FormDialog>
  );
}

export function TwoApprovers({ twoApprovers }: Props): ReactElement {
  const words = useOptionWords();
  return (
    <OptionCard
      title={words.two}
      rule={useTwoApproversInWords({ twoApprovers })}
      whenOff={words.twoOff}
      turnOff={() => ({ twoApprovers: [] })}
      dialog={(onClose) => <LimitsDialog twoApprovers={twoApprovers} onClose={onClose} />}
    />
  );
}
