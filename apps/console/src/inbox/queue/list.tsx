import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { type ReactElement, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import { useCan } from '../../api/me';
import type { Approval } from '../approval';
import { Summary } from '../facts/summary';
import { isUndoable, UndoButton } from '../reversal/undo-button';
import { StatusBadge, VotesBadge } from '../status';
import type { Selection } from './selection';
import { useQueueWords } from './words';

const ROW_HEIGHT_REM = 5.25;
const ROWS_LOADED_AHEAD = 40;

interface ListProps {
  readonly approvals: readonly Approval[];
  readonly openId: string | undefined;
  readonly selection: Selection | undefined;
  readonly onNearEnd: () => void;
}

/** Draws only the rows in view, however many are waiting. */
export function List({ approvals, openId, selection, onNearEnd }: ListProps): ReactElement {
  const words = useQueueWords();
  const canDecide = useCan('decide');
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: approvals.length,
    getScrollElement: () => scroller.current,
    estimateSize: () =>
      ROW_HEIGHT_REM * parseFloat(getComputedStyle(document.documentElement).fontSize),
    overscan: 6,
  });
  const rows = virtualizer.getVirtualItems();
  const isNearEnd = (rows.at(-1)?.index ?? 0) + ROWS_LOADED_AHEAD >= approvals.length;
  useEffect(() => {
    if (isNearEnd) onNearEnd();
  });

  const scrolledTo = useRef<string>(undefined);
  useEffect(() => {
    if (scrolledTo.current === openId) return;
    scrolledTo.current = openId;
    const index = approvals.findIndex(({ id }) => id === openId);
    if (index >= 0) virtualizer.scrollToIndex(index);
  });

  return (
    <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto">
      <ul
        aria-label={words.requests}
        className="relative"
        style={{ height: virtualizer.getTotalSize() }}
      >
        {rows.map(({ index, start, size }) => {
          const approval = approvals[index] as Approval;
          const isOpen = approval.id === openId;
          const canUndo = canDecide && isUndoable(approval);
          return (
            <li
              key={approval.id}
              aria-posinset={index + 1}
              aria-setsize={approvals.length}
              className={clsx(
                'absolute inset-x-0 flex border-b',
                isOpen ? 'bg-sunken shadow-[inset_2px_0_var(--color-brand)]' : 'hover:bg-canvas',
              )}
              style={{ top: start, height: size }}
            >
              {selection && (
                <label className="flex w-11 shrink-0 cursor-pointer justify-center pt-3.5">
                  <input
                    type="checkbox"
                    aria-label={words.select(approval.preview.summary)}
                    className="size-4"
                    checked={selection.has(approval)}
                    onChange={() => selection.toggle(approval)}
                  />
                </label>
              )}
              <Link
                href={`/approvals/${approval.id}`}
                aria-current={isOpen || undefined}
                className={clsx(
                  'flex min-w-0 flex-1 items-center pr-4 -outline-offset-2',
                  !selection && 'pl-4',
                  canUndo && '[&>div>:not(:first-child)]:pr-9',
                )}
              >
                <Summary approval={approval} isClipped>
                  <VotesBadge approval={approval} />
                  <StatusBadge approval={approval} />
                </Summary>
              </Link>
              {canUndo && (
                <UndoButton
                  approval={approval}
                  size="small"
                  isIconOnly
                  className="absolute right-2 bottom-2"
                />
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
