import { type ReactElement, useRef } from 'react';
import { Badge } from '../../ui/badge';
import { ExactText } from '../../ui/exact-text';
import type { EditorProps } from '../approval';
import { phraseOf } from '../facts/phrases';
import { useEditWords } from './words';

const HARMS = ['blocks_converting_query', 'silences_keyword'];

export default function PhrasesEditor({ approval, onChange }: EditorProps): ReactElement {
  const words = useEditWords();
  const asked = approval.args.phrases as string[];
  const { changes, warningCodes = [] } = approval.preview;
  const harms = warningCodes.filter(({ code }) => HARMS.includes(code));
  const harmful = new Set(harms.map(({ values }) => values?.phrase));
  const dropped = useRef(new Set<number>());

  function keep(row: number, isKept: boolean): void {
    dropped.current[isKept ? 'delete' : 'add'](row);
    // Only rows on the card are sent, or a repeat that it left out would bring a dropped one back.
    const kept = changes.map(({ row = 0 }) => row).filter((each) => !dropped.current.has(each));
    onChange({ phrases: kept.map((each) => asked[each]) });
  }

  return (
    <div>
      <p className="text-muted">{words.dropPhraseHint}</p>
      <ul className="relative -mx-1 max-h-[45dvh] divide-y overflow-y-auto px-1">
        {changes.map(({ row = 0, ...change }) => (
          <li key={row}>
            <label className="flex min-h-11 cursor-pointer items-center gap-3 py-2">
              <input
                type="checkbox"
                defaultChecked
                aria-label={words.keep(phraseOf(change))}
                className="peer size-4 shrink-0"
                onChange={({ target }) => keep(row, target.checked)}
              />
              <span className="min-w-0 flex-1 font-medium text-muted line-through peer-checked:text-inherit peer-checked:no-underline">
                <ExactText text={phraseOf(change)} />
              </span>
              {harmful.has(phraseOf(change)) && <Badge tone="danger">{words.harmful}</Badge>}
            </label>
          </li>
        ))}
      </ul>
    </div>
  );
}
