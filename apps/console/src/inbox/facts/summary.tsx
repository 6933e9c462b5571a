import { clsx } from 'clsx';
import { MoonStar, ShieldAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useFormat } from '../../i18n/format';
import { ExactText } from '../../ui/exact-text';
import {
  type Approval,
  isHighRisk,
  isUpstreamCall,
  largestRiseFirst,
  reversalKindOf,
  shareOf,
} from '../approval';
import { useReversalWords } from '../reversal/words';
import { isNewContent } from './changes';
import { useHeadline } from './headline';
import { isPhrase } from './phrases';
import { dotted } from './place';
import { BeforeAndAfter, Period, Share } from './values';
import { useFactWords } from './words';

interface SummaryProps {
  readonly approval: Approval;
  /** Cuts each line off, for a row of a fixed height. */
  readonly isClipped?: boolean;
  /** Goes at the end of the first line. */
  readonly children?: ReactNode;
}

// Numbers go first: cut off at the line's end, 5000 would read as 50.
const gistOf = ({ args }: Approval): string =>
  Object.entries(args)
    .sort(
      ([, left], [, right]) => Number(typeof right === 'number') - Number(typeof left === 'number'),
    )
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join(', ')
    .slice(0, 200);

const BRIEFLY = { day: 'numeric', month: 'short', hour: 'numeric', minute: '2-digit' } as const;

/** Comes first in its line, since a batch is approved from these lines alone. */
function ReversalMark({ approval }: SummaryProps): ReactNode {
  const words = useReversalWords();
  const format = useFormat();
  const kind = reversalKindOf(approval);
  const at = approval.revert?.status !== 'kept' && approval.preview.revert?.at;
  const marks = [kind && words.kinds[kind], at && words.until(format.dateTime(at, BRIEFLY))];
  const text = marks.filter(Boolean).join(' ');
  return text && <span className="font-medium text-ink">{text} · </span>;
}

/** By how much a plan moves daily budgets. Empty if it moves none. */
function useNetText({ preview: { net = [] } }: Approval): string {
  const { periods } = useFactWords();
  const format = useFormat();
  const signed = {
    signDisplay: 'exceptZero',
    maximumFractionDigits: 2,
    trailingZeroDisplay: 'stripIfInteger',
  } as const;
  const amounts = net
    .filter(({ cuts, rises }) => Number(cuts.amount) + Number(rises.amount) > 0)
    .map(({ perDay }) => format.money(perDay, signed));
  return amounts.length > 0 ? `${amounts.join(' · ')} ${periods.daily}` : '';
}

/** A request in three lines. */
export function Summary({ approval, isClipped, children }: SummaryProps): ReactElement {
  const words = useFactWords();
  const { action, name, client, place } = useHeadline(approval);
  const { changes } = approval.preview;
  const [boldest] = largestRiseFirst(changes);
  const net = useNetText(approval);
  const told = changes.length === 1 && name && action;
  // The second line already says what these do, so the platform matters more.
  const isPlain = boldest?.field === 'status' || boldest?.field === 'budget';
  const rest = isPlain ? dotted(place, told) : dotted(told, place);
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-0.5">
      <div className="flex items-center gap-1.5">
        {isHighRisk(approval) && (
          <ShieldAlert
            role="img"
            aria-label={words.highRisk}
            className="size-4 shrink-0 text-danger"
          />
        )}
        {approval.origin?.kind === 'watch' && (
          <MoonStar role="img" aria-label={words.watch} className="size-4 shrink-0 text-warning" />
        )}
        <span className={clsx('min-w-0 flex-1 font-semibold', isClipped && 'truncate')}>
          {name ?? action}
        </span>
        {children}
      </div>
      <div
        className={clsx(
          'flex items-center gap-x-1.5 overflow-hidden whitespace-nowrap',
          isClipped ? 'h-5' : 'flex-wrap',
        )}
      >
        {boldest && changes.length === 1 && !isNewContent(boldest) && !isPhrase(boldest) ? (
          <>
            <BeforeAndAfter change={boldest} isShort />
            <span className="truncate text-muted empty:hidden">
              <Period change={boldest} />
            </span>
          </>
        ) : (
          <span className="truncate">
            {isUpstreamCall(approval) ? (
              <ExactText isOneLine text={gistOf(approval)} />
            ) : name ? (
              action
            ) : (
              net || approval.key?.name
            )}
          </span>
        )}
        {boldest && changes.length > 1 && shareOf(boldest) !== undefined && (
          <span className="text-muted">{words.upTo}</span>
        )}
        {boldest && <Share change={boldest} />}
      </div>
      <div className={clsx('text-xs text-muted', isClipped && 'truncate')}>
        <ReversalMark approval={approval} />
        {client && <bdi className="font-medium text-ink">{client}</bdi>}
        {client && rest && ' · '}
        {rest}
      </div>
    </div>
  );
}
