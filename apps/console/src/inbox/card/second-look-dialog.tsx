import type { ReactElement } from 'react';
import { api } from '../../api/client';
import { useCommonWords } from '../../i18n/common-words';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Choice } from '../../ui/field';
import { Actions, Form } from '../../ui/form';
import { ProblemNotice } from '../../ui/notice';
import { pathOf, remember, type DialogProps } from '../approval';
import { Facts } from '../facts/facts';
import { useHeadline } from '../facts/headline';
import { dotted } from '../facts/place';
import { useCardWords } from './words';

/** The deliberate second step. The box keeps a double tap from passing both. */
export function SecondLookDialog({ approval, onClose }: DialogProps): ReactElement {
  const words = useCardWords();
  const common = useCommonWords();
  const { action, name, client, place } = useHeadline(approval);
  const approve = api.useMutation('post', '/v1/approvals/{id}/approve', { onSuccess: remember });
  const send = (): void =>
    approve.mutate(
      { ...pathOf(approval), body: { version: approval.version } },
      { onSuccess: onClose },
    );
  return (
    <Dialog
      isWide
      title={words.confirmTitle}
      description={dotted(action, name, client, place)}
      onClose={onClose}
    >
      <Facts approval={approval} />
      <Form onSubmit={send}>
        <Choice label={words.confirmChecked} required />
        <ProblemNotice error={approve.error} />
        <Actions>
          <Button onClick={onClose}>{common.cancel}</Button>
          <Button type="submit" look="danger" isBusy={approve.isPending}>
            {words.confirm}
          </Button>
        </Actions>
      </Form>
    </Dialog>
  );
}
