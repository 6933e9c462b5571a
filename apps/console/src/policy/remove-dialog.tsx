import type { ReactElement } from 'react';
import { ConfirmDialog } from '../ui/dialog';
import { type Change, usePolicyChange } from './policy';
import { Replay } from './replay';

interface RemoveDialogProps {
  readonly title: string;
  readonly description: string;
  readonly confirmLabel: string;
  readonly change: Change;
  readonly onClose: () => void;
}

export function RemoveDialog({ change, ...dialog }: RemoveDialogProps): ReactElement {
  const saving = usePolicyChange(dialog.onClose);
  return (
    <ConfirmDialog {...dialog} isWide mutation={saving} onConfirm={() => saving.mutate(change)}>
      <Replay change={change} />
    </ConfirmDialog>
  );
}
