import { clsx } from 'clsx';
import { type ReactElement, useState } from 'react';
import type { EditorProps } from '../approval';
import { ItemSummary } from './item-summary';
import { usePlanWords } from './words';

export default function PlanEditor({ approval, onChange }: EditorProps): ReactElement {
  const words = usePlanWords();
  const [drop, setDrop] = useState<readonly number[]>([]);
  const items = approval.items?.filter(({ status }) => status !== 'dropped');

  function keep(number: number, isKept: boolean): void {
    const next = isKept ? drop.filter((other) => other !== number) : [...drop, number];
    setDrop(next);
    onChange({ drop: next });
  }

  return (
    <div>
      <p className="text-muted">{words.dropHint}</p>
      <ul className="relative -mx-1 max-h-[50dvh] divide-y overflow-y-auto px-1">
        {items?.map((item) => (
          <li key={item.number}>
            <label
              className={clsx(
                'flex cursor-pointer items-start gap-2 py-2.5',
                drop.includes(item.number) && 'text-muted line-through',
              )}
            >
              <input
                type="checkbox"
                className="mt-0.5 size-4 shrink-0"
                checked={!drop.includes(item.number)}
                onChange={({ target }) => keep(item.number, target.checked)}
              />
              <ItemSummary plan={approval} item={item} />
            </label>
          </li>
        ))}
      </ul>
    </div>
  );
}
