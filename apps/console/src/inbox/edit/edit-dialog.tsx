import { type ReactElement, useRef } from 'react';
import { api } from '../../api/client';
import { useCommonWords } from '../../i18n/common-words';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import { Actions, Form } from '../../ui/form';
import { ProblemNotice } from '../../ui/notice';
import { type Approval, pathOf, remember, type DialogProps } from '../approval';
import { Facts } from '../facts/facts';
import { useHeadline } from '../facts/headline';
import { editorOf, takesUntil } from './editors';
import { UntilField } from './until-field';
import { useEditWords } from './words';

/** The form, then the server's preview of what it gives, and only then a new version. */
export default function EditDialog({ approval, onClose }: DialogProps): ReactElement {
  const words = useEditWords();
  const common = useCommonWords();
  const { action, name } = useHeadline(approval);
  const changed = useRef<Approval['args']>({});
  const preview = api.useMutation('post', '/v1/approvals/{id}/preview');
  const edit = api.useMutation('post', '/v1/approvals/{id}/edit', { onSuccess: remember });
  const Editor = editorOf(approval);
  const draft = preview.data;
  const onChange = (args: Approval['args']): void => void Object.assign(changed.current, args);

  function showPreview(): void {
    edit.reset();
    const body = { version: approval.version, args: { ...changed.current } };
    preview.mutate({ ...pathOf(approval), body });
  }

  return (
    <Dialog
      isWide
      title={draft ? words.previewTitle : words.title}
      description={draft ? words.staysPending : [action, name].filter(Boolean).join(' · ')}
      onClose={onClose}
    >
      {/* Hidden, not removed, so that going back finds what was typed. */}
      <div hidden={Boolean(draft)}>
        <Form onSubmit={showPreview}>
          {Editor && <Editor approval={approval} onChange={onChange} />}
          {takesUntil(approval) && <UntilField approval={approval} onChange={onChange} />}
          <ProblemNotice error={preview.error} />
          <Actions>
            <Button onClick={onClose}>{common.cancel}</Button>
            <Button type="submit" look="primary" isBusy={preview.isPending}>
              {words.preview}
            </Button>
          </Actions>
        </Form>
      </div>
      {draft && (
        <>
          <Facts approval={{ ...approval, ...draft }} />
          <ProblemNotice error={edit.error} />
          <Actions>
            <Button onClick={() => preview.reset()}>{common.back}</Button>
            <Button
              look="primary"
              autoFocus
              isBusy={edit.isPending}
              onClick={() => edit.mutate(preview.variables, { onSuccess: onClose })}
            >
              {common.save}
            </Button>
          </Actions>
        </>
      )}
    </Dialog>
  );
}
