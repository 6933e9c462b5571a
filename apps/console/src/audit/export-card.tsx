import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ChangeEvent, type ReactElement, useId, useState } from 'react';
import { useStepWords } from '../activity/step-words';
import { SERVER_URL } from '../api/address';
import { useCatalog } from '../api/catalog';
import { http } from '../api/client';
import { saveFrom } from '../api/download';
import { useAll } from '../api/lists';
import { ClientFilter } from '../clients/client-filter';
import { Button } from '../ui/button';
import { Choices } from '../ui/choices';
import { type Labelled, SelectField, TextField } from '../ui/field';
import { Actions, Form } from '../ui/form';
import { Notice, ProblemNotice } from '../ui/notice';
import { Card } from '../ui/page';
import { useWords } from './words';

const FORMATS = ['jsonl', 'csv'] as const;
const NO_FILTER = { from: '', to: '', actor: '', tool: '', approval: '', clientId: '' };
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;

type Format = (typeof FORMATS)[number];
type Filter = typeof NO_FILTER;

interface Bound {
  readonly value: string;
  readonly onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => void;
}

/** Days are the reader's own, not UTC's. */
const instantOf = (day: string, time: string): string | undefined =>
  day ? new Date(`${day}T${time}`).toISOString() : undefined;

/** The browser fetches the link itself, and so writes the file as it comes. */
async function startDownload(format: Format, filter: Filter): Promise<void> {
  const query = {
    format,
    from: instantOf(filter.from, '00:00:00.000'),
    to: instantOf(filter.to, '23:59:59.999'),
    actor: filter.actor || undefined,
    clientId: filter.clientId || undefined,
    tool: filter.tool.trim() || undefined,
    approvalId: UUID.exec(filter.approval)?.[0],
  };
  const { data } = await http.GET('/v1/audit/export-link', { params: { query } });
  if (data) saveFrom(SERVER_URL + data.path);
}

function ActorField(props: Bound & Labelled): ReactElement {
  const words = useWords();
  const { actors } = useStepWords();
  const [members, keys] = [useAll('/v1/members').data, useAll('/v1/keys').data];
  const optionOf = (id: string, name: string): ReactElement => (
    <option key={id} value={id}>
      {name}
    </option>
  );
  return (
    <SelectField {...props}>
      {optionOf('', words.anyone)}
      <optgroup label={words.members}>
        {members?.map(({ id, email }) => optionOf(id, email ?? id))}
      </optgroup>
      <optgroup label={words.keys}>{keys?.map(({ id, name }) => optionOf(id, name))}</optgroup>
      {optionOf('system', actors.system)}
      {optionOf('operator', actors.operator)}
    </SelectField>
  );
}

export function ExportCard(): ReactElement {
  const words = useWords();
  const toolsId = useId();
  const writes = useCatalog().data?.tools.filter(({ tier }) => tier === 'write');
  const [format, setFormat] = useState<Format>('jsonl');
  const [filter, setFilter] = useState(NO_FILTER);
  const [isApprovalWrong, setApprovalWrong] = useState(false);
  const download = useMutation({ mutationFn: () => startDownload(format, filter) });
  const bound = (name: keyof Filter): Bound => ({
    value: filter[name],
    onChange: ({ target }) => {
      setFilter({ ...filter, [name]: target.value });
      setApprovalWrong(false);
      download.reset();
    },
  });

  function submit(): void {
    if (filter.approval.trim() && !UUID.test(filter.approval)) setApprovalWrong(true);
    else download.mutate();
  }

  return (
    <Card title={words.export} description={words.exportHint}>
      <Form onSubmit={submit}>
        <div className="grid items-start gap-x-6 gap-y-4 md:grid-cols-[minmax(0,1fr)_minmax(0,2fr)]">
          <Choices
            label={words.format}
            name="format"
            value={format}
            options={FORMATS.map((value) => ({ value, ...words.formats[value] }))}
            onChange={setFormat}
          />
          <div className="grid gap-x-3 gap-y-4 sm:grid-cols-2">
            <TextField
              type="date"
              label={words.from}
              max={filter.to || '9999-12-31'}
              {...bound('from')}
            />
            <TextField type="date" label={words.to} max="9999-12-31" {...bound('to')} />
            <ActorField label={words.actor} {...bound('actor')} />
            <TextField
              label={words.tool}
              placeholder={words.anyTool}
              list={toolsId}
              autoCapitalize="none"

              {...bound('tool')}
            />
            <ClientFilter className="sm:col-span-2" {...bound('clientId')} />
            <TextField
              label={words.approval}
              placeholder={words.approvalHint}
              error={isApprovalWrong && words.approvalWrong}
              className="sm:col-span-2"
              {...bound('approval')}
            />
          </div>
        </div>
        <datalist id={toolsId}>
          {writes?.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </datalist>
        {format === 'jsonl' && Object.values(filter).some(Boolean) && (
          <Notice tone="neutral">{words.extract}</Notice>
        )}
        <ProblemNotice error={download.error} />
        <Actions>
          <p role="status" className="self-center text-muted empty:hidden">
            {download.isSuccess && words.started}
          </p>
          <Button type="submit" look="primary" icon={Download} isBusy={download.isPending}>
            {words.download}
          </Button>
        </Actions>
      </Form>
    </Card>
  );
}
