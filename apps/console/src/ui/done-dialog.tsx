import type { ComponentProps, ReactElement } from 'react';
import { useCommonWords } from '../i18n/common-words';
import { Button } from './button';
import { Dialog } from './dialog';
import { Actions } from './form';

/** Shows what was just made, such as a secret to copy. */
export function DoneDialog({ children, ...dialog }: ComponentProps<typeof Dialog>): ReactElement {
  const common = useCommonWords();
  return (
    <Dialog {...dialog}>
      {children}
      <Actions>
        <Button look="primary" onClick={dialog.onClose}>
          {common.done}
        </Button>
      </Actions>
    </Dialog>
  );
}
