import { clsx } from 'clsx';
import { type ReactElement, useState } from 'react';
import { Button } from '../../ui/button';
import { ExactText } from '../../ui/exact-text';
import type { Change } from '../approval';
import { useFactWords } from './words';

const SHOWN_AT_FIRST = 40;

export const isPhrase = ({ field }: Change): boolean => field === 'negative keyword';

export const phraseOf = ({ before, after }: Change): string => (after ?? before) as string;

/** Negative keywords that are all added, or all removed. */
export function Phrases({ changes }: { readonly changes: readonly Change[] }): ReactElement {
  const words = useFactWords();
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? changes : changes.slice(0, SHOWN_AT_FIRST);
  const isRemoval = changes[0]?.after === null;
  return (
    <div className="flex flex-col items-start gap-2 p-4 sm:p-5">
      <p className="text-muted">{isRemoval ? words.unblocked : words.blocked}</p>
      <ul className="flex max-w-full flex-wrap gap-1.5">
        {shown.map((change) => (
          <li
            key={change.row}
            className={clsx(
              'rounded-lg border px-2.5 py-1 text-base font-medium',
              isRemoval && 'border-dashed',
            )}
          >
            <ExactText text={phraseOf(change)} />
          </li>
        ))}
      </ul>
      {shown.length < changes.length && (
        <Button size="small" onClick={() => setWhole(true)}>
          {words.showAll(changes.length)}
        </Button>
      )}
    </div>
  );
}
