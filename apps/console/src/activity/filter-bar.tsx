import { clsx } from 'clsx';
import { ListFilter } from 'lucide-react';
import { type ChangeEvent, type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import { api } from '../api/client';
import { ClientFilter } from '../clients/client-filter';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { SelectField, TextField } from '../ui/field';
import { Segments } from '../ui/segments';
import type { Filters, SetFilters } from './filters';
import { useToolLabels } from './tool-labels';
import { useWords } from './words';

const TYPING_PAUSE_MS = 250;
const KINDS = ['all', 'call', 'decision'] as const;
const STATUSES = {
  call: ['completed', 'proposed', 'repeated', 'refused', 'failed', 'running'],
  decision: [
    'approved',
    'voted',
    'edited',
    'rejected',
    'settled',
    'undo_asked',
    'kept',
    'frozen',
    'unfrozen',
    'policy_set',
    'flagged',
    'watch_set',
  ],
} as const;

interface Props {
  readonly filters: Filters;
  readonly setFilters: SetFilters;
}

interface Binding {
  readonly value: string;
  readonly onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) => void;
}

function SearchBox({ filters: { search }, setFilters }: Props): ReactElement {
  const words = useWords();
  const [typed, setTyped] = useState<string>();
  const submit = useEffectEvent(() => {
    setFilters({ search: typed });
    setTyped(undefined);
  });
  useEffect(() => {
    if (typed === undefined) return undefined;
    const timer = setTimeout(submit, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <TextField
      type="search"
      label={words.search}
      isLabelHidden
      placeholder={words.searchHint}
      maxLength={200}
      className="flex-1 basis-full sm:basis-0"
      value={typed ?? search}
      onChange={(event) => setTyped(event.target.value)}
    />
  );
}

function MoreFilters({ filters, setFilters }: Props): ReactElement {
  const toolLabels = useToolLabels();
  const words = useWords();
  const keys = api.useQuery('get', '/v1/keys', { params: { query: { limit: 1000 } } }).data?.items;
  const bind = (name: keyof Filters): Binding => ({
    value: filters[name],
    onChange: ({ target }) => setFilters({ [name]: target.value }),
  });
  const { kind, keyId, tool } = filters;
  const kinds = (['call', 'decision'] as const).filter((each) => !kind || each === kind);
  const any = <option value="">{words.any}</option>;

  return (
    <div className="grid grid-cols-2 gap-3 md:grid-cols-3">
      <ClientFilter className="max-md:col-span-2" {...bind('clientId')} />
      <SelectField label={words.status} {...bind('status')}>
        {any}
        {kinds.map((each) => (
          <optgroup key={each} label={words.kinds[each]}>
            {STATUSES[each].map((status) => (
              <option key={status} value={status}>
                {words.statuses[status]}
              </option>
            ))}
          </optgroup>
        ))}
      </SelectField>
      <SelectField label={words.key} {...bind('keyId')}>
        {any}
        {keys?.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
        {keyId && keys?.every(({ id }) => id !== keyId) && (
          <option value={keyId}>{words.revokedKey}</option>
        )}
      </SelectField>
      <SelectField label={words.tool} className="max-md:col-span-2" {...bind('tool')}>
        {any}
        {Object.entries({ ...(tool && { [tool]: tool }), ...toolLabels }).map(([name, label]) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
      </SelectField>
      <TextField type="date" label={words.from} max={filters.to} {...bind('from')} />
      <TextField type="date" label={words.to} min={filters.from} {...bind('to')} />
    </div>
  );
}

export function FilterBar(props: Props): ReactElement {
  const words = useWords();
  const { search: _search, kind, ...others } = props.filters;
  const count = Object.values(others).filter(Boolean).length;
  const [isOpen, setOpen] = useState(count > 0);
  return (
    <div role="search" className="flex flex-col gap-3 print:hidden">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <SearchBox {...props} />
        <Segments
          label={words.kind}
          value={kind || 'all'}
          options={KINDS.map((value) => ({ value, label: words.kinds[value] }))}
          onChange={(value) => props.setFilters({ kind: value === 'all' ? '' : value, status: '' })}
        />
        <Button
          icon={ListFilter}
          aria-expanded={isOpen}
          className={clsx(isOpen && 'bg-sunken')}
          onClick={() => setOpen(!isOpen)}
        >
          <span className="max-sm:sr-only">{words.filters}</span>
          {count > 0 && <Badge tone="success">{count}</Badge>}
        </Button>
      </div>
      {isOpen && <MoreFilters {...props} />}
    </div>
  );
}
