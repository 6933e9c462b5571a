import type { ReactElement } from 'react';
import { useCommonWords } from '../../i18n/common-words';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Actions } from '../../ui/form';
import { ProblemNotice } from '../../ui/notice';
import { useAftermathWords } from './aftermath-words';

export default function RefusedDialog(props: {
  error: unknown;
  onClose: () => void;
}): ReactElement {
  const { error, onClose } = props;
  return (
    <Dialog title={useAftermathWords().notUndone} onClose={onClose}>
      <ProblemNotice error={error} />
      <Actions>
        <Button autoFocus onClick={onClose}>
          {useCommonWords().back}
        </Button>
      </Actions>
    </Dialog>
  );
}
