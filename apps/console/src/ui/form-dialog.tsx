import type { ComponentProps, ReactElement } from 'react';
import { Dialog } from './dialog';
import { Form } from './form';
import { type SubmitProps, SubmitRow } from './submit-row';

interface FormDialogProps extends ComponentProps<typeof Dialog>, SubmitProps {
  readonly onSubmit: ComponentProps<typeof Form>['onSubmit'];
}

export function FormDialog(props: FormDialogProps): ReactElement {
  const { submitLabel, isDangerous, mutation, onSubmit, children, ...dialog } = props;
  return (
    <Dialog {...dialog}>
      <Form onSubmit={onSubmit}>
        {children}
        <SubmitRow {...{ submitLabel, isDangerous, mutation }} onCancel={dialog.onClose} />
      </Form>
    </Dialog>
  );
}
