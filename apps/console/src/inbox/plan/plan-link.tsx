import type { ReactElement } from 'react';
import { LinkButton } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { usePlanWords } from './words';

interface PlanLinkProps {
  /** Missing if the plan reaches beyond the member's clients. */
  readonly planId?: string;
  readonly number: number;
}

export default function PlanLink({ planId, number }: PlanLinkProps): ReactElement {
  const words = usePlanWords();
  return (
    <Notice tone="info">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <p className="font-semibold">{words.ofPlan(number)}</p>
        {planId && (
          <LinkButton size="small" className="sm:-my-1 print:hidden" href={`/approvals/${planId}`}>
            {words.openPlan}
          </LinkButton>
        )}
      </div>
    </Notice>
  );
}
