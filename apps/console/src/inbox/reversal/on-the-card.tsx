import { lazy, type ReactNode, Suspense, useState } from 'react';
import { type Approval, reversalKindOf, subjectOf } from '../approval';
import { useReversalWords } from './words';

// Most cards need neither, so they stay out of the first download.
const Aftermath = lazy(() => import('./aftermath'));
const RecentChanges = lazy(() => import('./recent-changes'));

interface OfApproval {
  readonly approval: Approval;
}

export function Reversals({ approval }: OfApproval): ReactNode {
  if (!(approval.undo ?? approval.revert ?? reversalKindOf(approval))) return null;
  return (
    <Suspense>
      <Aftermath approval={approval} />
    </Suspense>
  );
}

export function CampaignChanges({ approval: { id, preview } }: OfApproval): ReactNode {
  const words = useReversalWords();
  const [isOpen, setOpen] = useState(false);
  const [account, campaign] = [subjectOf(preview, 'account'), subjectOf(preview, 'campaign')];
  if (!account || !campaign) return null;
  return (
    <details className="print:hidden" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="cursor-pointer py-2 font-semibold">{words.recent}</summary>
      <Suspense>
        {isOpen && <RecentChanges accountId={account.id} campaignId={campaign.id} exceptId={id} />}
      </Suspense>
    </details>
  );
}
