import { clsx } from 'clsx';
import { MoonStar, ShieldAlert } from 'lucide-react';
import { lazy, type ReactElement } from 'react';
import { useApprovalWords } from '../../server-text';
import { Badge } from '../../ui/badge';
import { Notice } from '../../ui/notice';
import { type Approval, isHighRisk, isUpstreamCall } from '../approval';
import { PromisedRevert } from '../reversal/promised-revert';
import { Arguments } from './arguments';
import { BlockedQueries, isBlockedQuery } from './blocked-queries';
import { Changes } from './changes';
import { Figures } from './figures';
import { useFactWords } from './words';

const PlanFacts = lazy(() => import('../plan/plan-facts'));

function Sentences({ texts }: { readonly texts: readonly string[] }): ReactElement {
  return (
    <ul className="flex flex-col gap-1">
      {texts.map((text, at) => (
        <li key={at}>{text}</li>
      ))}
    </ul>
  );
}

function FactsOfOne({ approval }: { readonly approval: Approval }): ReactElement {
  const words = useFactWords();
  const { warnings: allWarnings, riskReasons } = useApprovalWords(approval);
  const { preview, status } = approval;
  const warnings = allWarnings.filter((_, at) => !isBlockedQuery(preview.warningCodes?.[at]));
  const isPending = status === 'pending';
  const isAlarming = isPending && isHighRisk(approval);
  // The night watch puts its figures among the warnings, and they are the reason to read on.
  const isFinding = approval.origin?.kind === 'watch' && approval.edits.length === 0;
  return (
    <div className="@container flex flex-col gap-3">
      {isFinding && (
        <Notice tone={isPending ? 'warning' : 'neutral'} icon={MoonStar} title={words.watch}>
          <Sentences texts={warnings} />
        </Notice>
      )}
      <div
        className={clsx(
          'overflow-hidden rounded-xl border bg-surface shadow-card',
          isAlarming && 'border-danger',
        )}
      >
        {isHighRisk(approval) && (
          <Notice
            tone={isAlarming ? 'danger' : 'neutral'}
            icon={ShieldAlert}
            title={words.highRisk}
            className="rounded-none px-4 sm:px-5"
          >
            <Sentences texts={riskReasons} />
          </Notice>
        )}
        {isUpstreamCall(approval) && <Arguments approval={approval} />}
        <Changes changes={preview.changes} />
        <PromisedRevert approval={approval} />
        <BlockedQueries preview={preview} />
        <Figures approval={approval} />
        {preview.alsoAffects.length > 0 && (
          <div className="flex flex-wrap items-center gap-1.5 border-t p-4 *:max-w-full *:whitespace-normal sm:px-5">
            <span className="mr-1 text-muted">{words.sharesBudget}</span>
            {preview.alsoAffects.map(({ id, name }) => (
              <Badge key={id} tone="warning">
                {name}
              </Badge>
            ))}
          </div>
        )}
      </div>
      {warnings.length > 0 && !isFinding && (
        <Notice tone={isPending ? 'warning' : 'neutral'}>
          <Sentences texts={warnings} />
        </Notice>
      )}
    </div>
  );
}

/** Everything that the server read from live state. None of it is the agent's word. */
export function Facts({ approval }: { readonly approval: Approval }): ReactElement {
  return approval.items ? (
    <PlanFacts approval={approval} Facts={FactsOfOne} />
  ) : (
    <FactsOfOne approval={approval} />
  );
}
