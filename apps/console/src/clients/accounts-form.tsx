import { useMutation } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { type ReactElement, useId, useState } from 'react';
import { usePlatformTitle } from '../api/catalog';
import { useCommonWords } from '../i18n/common-words';
import { Button } from '../ui/button';
import { TextField } from '../ui/field';
import { Form } from '../ui/form';
import { LongRows } from '../ui/long-rows';
import { Notice, ProblemNotice } from '../ui/notice';
import { Card } from '../ui/page';
import { type Account, changeOf, type Draft, saveChanges } from './account-terms';
import { useClients } from './clients';
import { TargetField } from './target-field';
import { useWords } from './words';

const LABEL_LENGTH = 100;
const ROWS_AT_FIRST = 100;
const COLUMNS =
  'grid grid-cols-[3fr_2fr] items-start gap-x-3 gap-y-2 px-4 sm:px-5 md:grid-cols-[3fr_3fr_2fr]';

const byClient = (one: Account, other: Account): number =>
  (one.client?.label ?? '').localeCompare(other.client?.label ?? '');

interface AccountsFormProps {
  readonly accounts: readonly Account[];
  readonly onClose: () => void;
}

/** Every account's client and target, to be typed down the list and saved at once. */
export function AccountsForm({ accounts, onClose }: AccountsFormProps): ReactElement {
  const words = useWords();
  const common = useCommonWords();
  const titleOf = usePlatformTitle();
  const labelsId = useId();
  const [drafts, setDrafts] = useState<Record<string, Draft>>({});
  const changes = accounts.flatMap((account) => changeOf(account, drafts[account.id]));
  const saving = useMutation({ mutationFn: saveChanges, onSuccess: onClose });
  const labelOf = ({ id, client }: Account): string => drafts[id]?.label ?? client?.label ?? '';
  const known = [
    ...useClients().map(({ label }) => label),
    ...changes.map(({ terms }) => terms.client),
  ];
  const unlabelled = accounts.filter((account) => labelOf(account) === '');
  const edit = (id: string, draft: Draft): void =>
    setDrafts((all) => ({ ...all, [id]: { ...all[id], ...draft } }));

  function fill(): void {
    const filled = unlabelled.map(({ id, name }): [string, Draft] => [
      id,
      { ...drafts[id], label: name.slice(0, LABEL_LENGTH) },
    ]);
    setDrafts({ ...drafts, ...Object.fromEntries(filled) });
  }

  function rowOf(account: Account): ReactElement {
    const { id, name, platform, currency } = account;
    const fullName = `${name}, ${titleOf(platform)}`;
    return (
      <li key={id} className={clsx(COLUMNS, 'py-3 **:scroll-mb-28')}>
        <div className="min-w-0 max-md:col-span-2">
          <bdi className="font-medium">{name}</bdi>
          <p className="text-xs text-muted">
            {titleOf(platform)} · {id.slice(platform.length + 1)} · {currency}
          </p>
        </div>
        <TextField
          label={words.clientOf(fullName)}
          isLabelHidden
          placeholder={words.noClient}
          list={labelsId}
          autoComplete="off"
          maxLength={LABEL_LENGTH}
          value={labelOf(account)}
          onChange={(event) => edit(id, { label: event.target.value })}
        />
        <TargetField
          label={words.targetOf(fullName)}
          isLabelHidden
          account={account}
          draft={drafts[id]}
          onDraft={(draft) => edit(id, draft)}
        />
      </li>
    );
  }

  return (
    <Form onSubmit={() => saving.mutate(changes)}>
      <Card
        isFlush
        title={words.accountsTitle}
        description={words.editHint}
        actions={
          unlabelled.length > 0 && (
            <Button size="small" onClick={fill}>
              {words.fill}
            </Button>
          )
        }
      >
        <LongRows
          label={words.accountsTitle}
          items={accounts.toSorted(byClient)}
          rowsAtFirst={ROWS_AT_FIRST}
          heading={
            <div
              aria-hidden
              className={clsx(COLUMNS, 'border-b py-2 text-xs font-medium text-muted')}
            >
              <span className="md:col-start-2">{words.client}</span>
              <span>{words.target}</span>
            </div>
          }
          textOf={({ id, name, platform, client }) =>
            `${name} ${id} ${titleOf(platform)} ${client?.label ?? ''}`
          }
          // Hidden, it could not stop the form, and would be dropped unseen.
          isPinned={({ id }) => drafts[id]?.isUnreadable ?? false}
        >
          {rowOf}
        </LongRows>
      </Card>
      <datalist id={labelsId}>
        {[...new Set(known)].map((label) => label && <option key={label} value={label} />)}
      </datalist>
      <div className="sticky bottom-3 flex flex-col gap-3 rounded-xl border bg-surface p-3 shadow-float">
        {changes.some(({ account, terms }) => account.client && terms.client !== undefined) && (
          <Notice tone="warning">{words.moveWarning}</Notice>
        )}
        <ProblemNotice error={saving.error} />
        <div className="flex items-center gap-2">
          <p role="status" className="flex-1 pl-1 text-muted">
            {changes.length > 0 && words.changed(changes.length)}
          </p>
          <Button onClick={onClose}>{common.cancel}</Button>
          <Button type="submit" look="primary" isBusy={saving.isPending}>
            {common.save}
          </Button>
        </div>
      </div>
    </Form>
  );
}
