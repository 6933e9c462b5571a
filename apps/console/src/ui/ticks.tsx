import { type ReactElement, useState } from 'react';
import { defineWords } from '../i18n/words';
import { Choice, TextField } from './field';
import { matching } from './matching';

const WITHOUT_SEARCH = 8;
const MOST_SHOWN = 50;
const MOST_NAMED = 5;

const useWords = defineWords({
  en: {
    nothing: 'Nothing to choose from.',
    more: (count: number): string => `Search to see ${count} more.`,
  },
  ru: {
    nothing: 'Выбирать не из чего.',
    more: (count) => `Остальные (${count}) найдутся через поиск.`,
  },
});

interface TicksProps {
  readonly options: readonly { id: string; label: string; hint?: string }[];
  readonly chosen: readonly string[];
  readonly searchLabel: string;
  /** Says how many are chosen, since a search may hide them. */
  readonly countText: string;
  /** With it, the form cannot be sent. */
  readonly problem?: string;
  readonly onChange: (ids: string[]) => void;
}

/** Checkboxes for some of a list. A long one gets a search. */
export function Ticks(props: TicksProps): ReactElement {
  const { options, chosen, problem = '', onChange } = props;
  const words = useWords();
  const [search, setSearch] = useState('');
  const found = matching(options, search, ({ label, hint = '' }) => `${label} ${hint}`);
  const names =
    chosen.length > MOST_NAMED
      ? []
      : options.filter(({ id }) => chosen.includes(id)).map(({ label }) => label);
  return (
    <>
      {options.length > WITHOUT_SEARCH && (
        <TextField
          label={props.searchLabel}
          hint={
            chosen.length > 0 &&
            (names.length > 0 ? `${props.countText}: ${names.join(', ')}` : props.countText)
          }
          type="search"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          // Enter would send the form before the choice is made.
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      )}
      {/* Its height cuts a row in half, which shows that it scrolls. */}
      <div className="max-h-[13.25rem] overflow-y-auto px-1">
        {found.slice(0, MOST_SHOWN).map(({ id, label, hint }) => (
          <Choice
            key={id}
            ref={(input) => input?.setCustomValidity(problem)}
            label={label}
            hint={hint}
            checked={chosen.includes(id)}
            onChange={({ target }) =>
              onChange(target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))
            }
          />
        ))}
        <p className="text-muted">
          {found.length === 0 && words.nothing}
          {found.length > MOST_SHOWN && words.more(found.length - MOST_SHOWN)}
        </p>
      </div>
    </>
  );
}
