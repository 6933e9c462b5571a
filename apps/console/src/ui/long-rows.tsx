import { type ReactElement, useState } from 'react';
import { useCommonWords } from '../i18n/common-words';
import { defineWords } from '../i18n/words';
import { Button } from './button';
import { TextField } from './field';
import { matching } from './matching';
import { Rows } from './rows';

const ROWS_AT_FIRST = 25;
const WITHOUT_SEARCH = 10;

const useWords = defineWords({
  en: { search: 'Search', nothing: 'Nothing matches.' },
  ru: { search: 'Поиск', nothing: 'Ничего не найдено.' },
});

interface LongRowsProps<Item> {
  readonly label: string;
  readonly items: readonly Item[];
  readonly rowsAtFirst?: number;
  /** Goes between the search and the rows. */
  readonly heading?: ReactElement;
  /** What a search looks in. */
  readonly textOf: (item: Item) => string;
  /** Shown whatever is searched for. */
  readonly isPinned?: (item: Item) => boolean;
  readonly children: (item: Item) => ReactElement;
}

/** Rows for a list that is already loaded. A long one gets a search, and is drawn in parts. */
export function LongRows<Item>(props: LongRowsProps<Item>): ReactElement {
  const { label, items, textOf, isPinned, children, rowsAtFirst = ROWS_AT_FIRST } = props;
  const words = useWords();
  const common = useCommonWords();
  const [search, setSearch] = useState('');
  const [limit, setLimit] = useState(rowsAtFirst);
  const found = matching(items, search, textOf);
  const first = new Set(found.slice(0, limit));
  const shown = items.filter((item) => first.has(item) || isPinned?.(item));
  return (
    <>
      {(items.length > WITHOUT_SEARCH || search !== '') && (
        <TextField
          label={`${words.search}: ${label}`}
          isLabelHidden
          placeholder={words.search}
          type="search"
          className="border-b px-4 py-3 sm:px-5"
          hint={found.length === 0 && words.nothing}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          // In a form, Enter would send it.
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      )}
      {props.heading}
      <Rows label={label}>{shown.map(children)}</Rows>
      {found.length > limit && (
        <div className="flex justify-center border-t p-2">
          <Button look="quiet" onClick={() => setLimit(limit * 2)}>
            {common.showMore}
          </Button>
        </div>
      )}
    </>
  );
}
