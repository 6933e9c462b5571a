import { type ReactElement, type ReactNode, useMemo, useState } from 'react';
import { Button } from '../../ui/button';
import { type Column, Table } from '../../ui/table';
import { type Change, largestRiseFirst } from '../approval';
import { isPhrase, Phrases } from './phrases';
import { BeforeAndAfter, Period, Share, Value } from './values';
import { useFactWords } from './words';

const ROWS_SHOWN_AT_FIRST = 8;

interface OfChanges {
  readonly changes: readonly Change[];
}

function OneChange({ change }: { readonly change: Change }): ReactElement {
  const words = useFactWords();
  const { field, subject } = change;
  return (
    <div className="p-4 sm:p-5">
      <p className="text-muted">
        {words.fields[field] ?? field} <Period change={change} />
        {subject.kind !== 'campaign' && ` · ${subject.name}`}
      </p>
      <p className="mt-1 flex flex-wrap items-center gap-x-2.5 text-2xl font-semibold tracking-tight sm:text-3xl">
        <BeforeAndAfter change={change} />
        <span className="flex tracking-normal *:text-sm">
          <Share change={change} />
        </span>
      </p>
    </div>
  );
}

function ManyChanges({ changes }: OfChanges): ReactElement {
  const words = useFactWords();
  const [isWhole, setWhole] = useState(false);
  const sorted = useMemo(() => largestRiseFirst(changes), [changes]);
  const rows = isWhole ? sorted : sorted.slice(0, ROWS_SHOWN_AT_FIRST);
  const columns: Column<Change>[] = [
    { header: words.target, cell: ({ subject }) => subject.name },
    { header: words.before, isNumeric: true, cell: (row) => <Value change={row} side="before" /> },
    { header: words.after, isNumeric: true, cell: (row) => <Value change={row} side="after" /> },
    { header: words.share, isNumeric: true, cell: (row) => <Share change={row} /> },
  ];
  return (
    <div>
      <div className="[&_td]:wrap-anywhere">
        <Table label={words.changes} columns={columns} rows={rows} keyOf={(_, at) => at} />
      </div>
      {rows.length < sorted.length && (
        <div className="flex flex-wrap items-center justify-between gap-2 border-t px-4 py-2 sm:px-5">
          <span className="text-muted">{words.largestFirst}</span>
          <Button size="small" onClick={() => setWhole(true)}>
            {words.showAll(sorted.length)}
          </Button>
        </div>
      )}
    </div>
  );
}

/** Text that did not exist before. It is shown whole, and a link in it is not one. */
function NewContent({ changes }: OfChanges): ReactElement {
  const words = useFactWords();
  return (
    <dl className="grid gap-x-6 p-4 sm:grid-cols-[auto_1fr] sm:gap-y-2 sm:p-5">
      {changes.map((change, at) => (
        <div key={at} className="contents">
          <dt className="text-muted max-sm:text-xs">
            {words.fields[change.field] ?? change.field}
          </dt>
          <dd className="min-w-0 font-medium whitespace-pre-wrap max-sm:mb-2">
            <Value change={change} side="after" />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export const isNewContent = ({ before, after }: Change): boolean =>
  before === null && typeof after === 'string';

export function Changes({ changes }: OfChanges): ReactNode {
  const [first, second] = changes;
  if (!first) return null;
  if (changes.every(isPhrase)) return <Phrases changes={changes} />;
  if (changes.every(isNewContent)) return <NewContent changes={changes} />;
  return second ? <ManyChanges changes={changes} /> : <OneChange change={first} />;
}
