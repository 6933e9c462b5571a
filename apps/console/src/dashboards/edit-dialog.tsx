import { type ReactElement, useState } from 'react';
import { api } from '../api/client';
import { useCommonWords } from '../i18n/common-words';
import { TextField } from '../ui/field';
import { FormDialog } from '../ui/form-dialog';
import { Notice } from '../ui/notice';
import { Segments } from '../ui/segments';
import type { Dashboard } from './dashboard';
import { useWords } from './words';

export function EditDialog(props: { dashboard: Dashboard; onClose: () => void }): ReactElement {
  const { dashboard, onClose } = props;
  const { id, title, period, days, shared } = dashboard;
  const words = useWords();
  const common = useCommonWords();
  const [kind, setKind] = useState<'rolling' | 'fixed'>(period.lastDays ? 'rolling' : 'fixed');
  const change = api.useMutation('patch', '/v1/dashboards/{id}', { onSuccess: onClose });

  function save(text: (name: string) => string): void {
    const chosen =
      kind === 'rolling'
        ? { lastDays: Number(text('lastDays')) }
        : { from: text('from'), to: text('to') };
    change.mutate({ params: { path: { id } }, body: { title: text('title'), period: chosen } });
  }

  return (
    <FormDialog
      title={words.editTitle}
      description={words.editHow}
      submitLabel={common.save}
      mutation={change}
      onSubmit={save}
      onClose={onClose}
    >
      <TextField required name="title" label={words.title} maxLength={120} defaultValue={title} />
      <Segments
        label={words.period}
        value={kind}
        options={[
          { value: 'rolling', label: words.rolling },
          { value: 'fixed', label: words.fixed },
        ]}
        onChange={setKind}
      />
      {kind === 'rolling' ? (
        <TextField
          required
          name="lastDays"
          type="number"
          label={words.dayCount}
          min={1}
          max={366}
          defaultValue={period.lastDays ?? 30}
        />
      ) : (
        <div className="grid grid-cols-2 gap-3">
          {(['from', 'to'] as const).map((end) => (
            <TextField
              key={end}
              required
              name={end}
              type="date"
              label={words[end]}
              defaultValue={period[end] ?? days?.[end]}
            />
          ))}
        </div>
      )}
      {shared && <Notice>{words.editReachesLinks}</Notice>}
    </FormDialog>
  );
}
