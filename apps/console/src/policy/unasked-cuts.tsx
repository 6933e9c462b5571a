import { type ReactElement, useState } from 'react';
import { useCommonWords } from '../i18n/common-words';
import { TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { OptionCard } from './option-card';
import { useOptionWords } from './option-words';
import { type Change, type Policy, usePolicyChange } from './policy';
import { Replay } from './replay';

const PER_DAY = { usual: 5, most: 200 };

type Props = Pick<Policy, 'unaskedCuts'>;

function CutsDialog({ unaskedCuts, onClose }: Props & { onClose: () => void }): ReactElement {
  const words = useOptionWords();
  const common = useCommonWords();
  const saving = usePolicyChange(onClose);
  const [count, setCount] = useState(String(unaskedCuts?.maxPerDay ?? PER_DAY.usual));
  const maxPerDay = Number(count);
  const isValid = Number.isInteger(maxPerDay) && maxPerDay >= 1 && maxPerDay <= PER_DAY.most;
  const draft: Change = () => ({ unaskedCuts: { maxPerDay } });
  return (
    <FormDialog
      isWide
      title={words.cuts}
      description={words.cutsHint}
      submitLabel={common.save}
      mutation={saving}
      onSubmit={() => saving.mutate(draft)}
      onClose={onClose}
    >
      <TextField
        label={words.perDay}
        hint={words.perDayHint}
        type="number"
        min={1}
        max={PER_DAY.most}
        value={count}
        onChange={({ target }) => setCount(target.value)}
        required
      />
      {isValid && <Replay change={draft} />}
    </FormDialog>
  );
}

export function UnaskedCuts({ unaskedCuts }: Props): ReactElement {
  const words = useOptionWords();
  return (
    <OptionCard
      title={words.cuts}
      rule={unaskedCuts && words.cutsRule(unaskedCuts.maxPerDay)}
      whenOff={words.cutsOff}
      turnOff={() => ({ unaskedCuts: undefined })}
      dialog={(onClose) => <CutsDialog unaskedCuts={unaskedCuts} onClose={onClose} />}
    />
  );
}
