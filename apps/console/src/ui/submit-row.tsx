import type { ReactElement } from 'react';
import { useCommonWords } from '../i18n/common-words';
import { Button } from './button';
import { Actions } from './form';
import { ProblemNotice } from './notice';

export interface SubmitProps {
  readonly submitLabel: string;
  readonly isDangerous?: boolean;
  /** The mutation that sending starts, for its spinner and its error. */
  readonly mutation: { readonly isPending: boolean; readonly error: unknown };
}

/** The end of a form that can be cancelled: what went wrong, and the two buttons. */
export function SubmitRow(props: SubmitProps & { readonly onCancel: () => void }): ReactElement {
  const { submitLabel, isDangerous, mutation, onCancel } = props;
  const common = useCommonWords();
  return (
    <>
      <ProblemNotice error={mutation.error} />
      <Actions>
        <Button onClick={onCancel}>{common.cancel}</Button>
        <Button type="submit" look={isDangerous ? 'danger' : 'primary'} isBusy={mutation.isPending}>
          {submitLabel}
        </Button>
      </Actions>
    </>
  );
}
