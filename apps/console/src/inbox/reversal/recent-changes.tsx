import type { ReactElement } from 'react';
import { Link } from 'wouter';
import { api } from '../../api/client';
import { useCan } from '../../api/me';
import { Badge } from '../../ui/badge';
import { Loaded } from '../../ui/states';
import { RelativeTime } from '../../ui/time';
import type { Approval } from '../approval';
import { Summary } from '../facts/summary';
import { useAftermathWords } from './aftermath-words';
import { isUndoable, UndoButton } from './undo-button';

function Row({ change }: { readonly change: Approval }): ReactElement {
  const words = useAftermathWords();
  const canDecide = useCan('decide');
  const isTakenBack = change.undo?.status === 'done' || change.revert?.status === 'reverted';
  return (
    <li className="flex items-center hover:bg-canvas">
      <Link
        href={`/approvals/${change.id}`}
        className="flex min-w-0 flex-1 px-4 py-3 -outline-offset-2"
      >
        <Summary approval={change}>
          {isTakenBack && <Badge>{words.undone}</Badge>}
          <span className="shrink-0 text-muted">
            <RelativeTime at={change.result?.at ?? change.createdAt} />
          </span>
        </Summary>
      </Link>
      <div className="flex w-12 shrink-0 empty:invisible">
        {canDecide && isUndoable(change) && (
          <UndoButton approval={change} size="small" isIconOnly />
        )}
      </div>
    </li>
  );
}

interface RecentChangesProps {
  readonly accountId: string;
  readonly campaignId: string;
  /** The approval whose card this is on. */
  readonly exceptId: string;
}

export default function RecentChanges({ exceptId, ...path }: RecentChangesProps): ReactElement {
  const words = useAftermathWords();
  const query = api.useQuery('get', '/v1/accounts/{accountId}/campaigns/{campaignId}/changes', {
    params: { path },
  });
  return (
    <Loaded query={query}>
      {({ items }) => {
        const others = items.filter(({ id }) => id !== exceptId);
        if (others.length === 0) return <p className="text-muted">{words.noneRecent}</p>;
        return (
          <ul className="divide-y overflow-hidden rounded-xl border bg-surface">
            {others.map((change) => (
              <Row key={change.id} change={change} />
            ))}
          </ul>
        );
      }}
    </Loaded>
  );
}
