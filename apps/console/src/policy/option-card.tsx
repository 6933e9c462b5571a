import { type ReactElement, type ReactNode, useState } from 'react';
import { useCan } from '../api/me';
import { Button } from '../ui/button';
import { Card } from '../ui/page';
import type { Change } from './policy';
import { RemoveDialog } from './remove-dialog';
import { useOptionWords } from './option-words';

interface OptionCardProps {
  readonly title: string;
  /** The rule in words, while it is on. */
  readonly rule: string | undefined;
  readonly whenOff: string;
  readonly turnOff: Change;
  readonly dialog: (onClose: () => void) => ReactNode;
}

/** A rule of the policy that is either off, or on with terms of its own. */
export function OptionCard({
  title,
  rule,
  whenOff,
  turnOff,
  dialog,
}: OptionCardProps): ReactElement {
  const words = useOptionWords();
  const [opened, setOpened] = useState<'terms' | 'off'>();
  const close = (): void => setOpened(undefined);
  const button = (label: string, opens: typeof opened): ReactElement => (
    <Button size="small" aria-label={`${label}: ${title}`} onClick={() => setOpened(opens)}>
      {label}
    </Button>
  );
  return (
    <>
      <Card
        title={title}
        description={rule ?? `${words.off} ${whenOff}`}
        actions={
          useCan('manage_policy') && (
            <>
              {button(rule ? words.edit : words.turnOn, 'terms')}
              {rule && button(words.turnOff, 'off')}
            </>
          )
        }
      />
      {opened === 'terms' && dialog(close)}
      {opened === 'off' && (
        <RemoveDialog
          title={title}
          description={whenOff}
          confirmLabel={words.turnOff}
          change={turnOff}
          onClose={close}
        />
      )}
    </>
  );
}
