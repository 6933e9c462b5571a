import { clsx } from 'clsx';
import { ChevronDown } from 'lucide-react';
import { type ComponentType, type ReactElement, type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { useServerText } from '../../server-text';
import { Badge } from '../../ui/badge';
import { type Approval, isUpstreamCall } from '../approval';
import { isNewContent } from '../facts/changes';
import { StandingBadge, standingOf } from '../status';
import { asApproval, type Item, ItemSummary, type OfItem } from './item-summary';
import { usePlanWords } from './words';

export type FactsOfOne = ComponentType<{ readonly approval: Approval }>;

/** Its few lines have no room for an ad's text, a tool's arguments or the reason for a risk. */
const mustBeSeenWhole = (item: Item): boolean =>
  item.preview.risk.level === 'high' ||
  isUpstreamCall(item) ||
  item.preview.changes.some(isNewContent);

function ItemStatus({ plan, item: { status, result } }: OfItem): ReactNode {
  const words = usePlanWords();
  if (plan.status === 'pending' || status === 'dropped') return null;
  if (status === 'waiting' || status === 'skipped') return <Badge>{words[status]}</Badge>;
  const standing = standingOf({ status, result });
  return standing !== 'pending' && <StandingBadge standing={standing} />;
}

export function ItemRow({
  Facts,
  ...props
}: OfItem & { readonly Facts: FactsOfOne }): ReactElement {
  const words = usePlanWords();
  const say = useServerText();
  const { plan, item } = props;
  const { number, status, result, approvalId, reason } = item;
  const [isOpen, setOpen] = useState(
    plan.status === 'pending' && status !== 'dropped' && mustBeSeenWhole(item),
  );
  const trouble = result && !['applied', 'verified'].includes(result.code) && result;
  return (
    <li>
      <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary
          className={clsx(
            'flex cursor-pointer list-none items-start gap-2.5 py-3 pr-4 pl-2 -outline-offset-2 hover:bg-sunken/50 sm:pr-5 sm:pl-3',
            status === 'dropped' && 'text-muted line-through',
          )}
        >
          <ItemSummary {...props}>
            <ItemStatus {...props} />
            <ChevronDown className={clsx('size-4 shrink-0 text-muted', isOpen && 'rotate-180')} />
          </ItemSummary>
        </summary>
        {isOpen && (
          <div className="flex flex-col gap-2 px-3 pb-3 sm:pr-5 sm:pl-10.5">
            <Facts approval={asApproval(props)} />
            {reason && (
              <p className="text-muted">
                {words.claim} <bdi className="whitespace-pre-wrap italic">{reason}</bdi>
              </p>
            )}
          </div>
        )}
      </details>
      {approvalId && (
        <p className="-mt-1.5 pr-4 pb-3 pl-9.5 sm:pr-5 sm:pl-10.5">
          {trouble && <span>{say(trouble.message, { code: trouble.code })} </span>}
          <Link
            href={`/approvals/${approvalId}`}
            aria-label={words.openItem(number)}
            className="relative inline-block py-0.5 font-medium text-brand underline-offset-2 hover:underline print:hidden"
          >
            {words.open}
          </Link>
        </p>
      )}
    </li>
  );
}
