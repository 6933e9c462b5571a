import { Bot, ChevronLeft, ReceiptText } from 'lucide-react';
import { lazy, type ReactElement, Suspense, useState } from 'react';
import { Timeline } from '../../activity/timeline';
import { api } from '../../api/client';
import { useMe } from '../../api/me';
import { useApprovalWords } from '../../server-text';
import { LinkButton } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { Loaded } from '../../ui/states';
import { RelativeTime } from '../../ui/time';
import { type Approval, pathOf, reversalKindOf } from '../approval';
import { Facts } from '../facts/facts';
import { useHeadline } from '../facts/headline';
import { CampaignChanges, Reversals } from '../reversal/on-the-card';
import { StatusBadge } from '../status';
import { DecisionBar } from './decision-bar';
import { Outcome } from './outcome';
import { Votes } from './votes';
import { useCardWords } from './words';

const PlanLink = lazy(() => import('../plan/plan-link'));

interface OfApproval {
  readonly approval: Approval;
}

function Heading({ approval }: OfApproval): ReactElement {
  const { action, name, client, place, part } = useHeadline(approval);
  return (
    <header>
      <div className="flex items-start justify-between gap-3">
        <p className="text-muted">
          {client && <bdi className="font-semibold text-ink">{client}</bdi>}
          {client && place && ' · '}
          {place}
        </p>
        <StatusBadge approval={approval} />
      </div>
      <h2 className="mt-1 text-xl font-semibold tracking-tight">
        {action}
        {name && <span className="block text-base font-medium tracking-normal">{name}</span>}
      </h2>
      {part && <p className="text-muted">{part}</p>}
    </header>
  );
}

/** Set apart from the facts, and after them: a hijacked agent writes this. */
function Claim({ approval: { key, reason, createdAt } }: OfApproval): ReactElement {
  const words = useCardWords();
  return (
    <figure className="rounded-xl border border-dashed border-line-strong p-4 sm:px-5">
      <figcaption className="flex items-center gap-2 text-muted">
        {key && <Bot className="size-4 shrink-0" />}
        <span className="min-w-0 flex-1">{key ? words.claim(key.name) : words.memberClaim}</span>
        <RelativeTime at={createdAt} />
      </figcaption>
      <blockquote dir="auto" className="mt-2 overflow-hidden whitespace-pre-wrap italic">
        {reason}
      </blockquote>
      {key && <p className="mt-2 text-xs text-muted">{words.unchecked}</p>}
    </figure>
  );
}

function LoadedCard({ approval, nextId }: OfApproval & { nextId?: string }): ReactElement {
  const words = useCardWords();
  const me = useMe();
  const { asksBecause, riskReasons } = useApprovalWords(approval);
  const [versionAtOpening] = useState(approval.version);
  const { id, status, version, edits, origin } = approval;
  const isPending = status === 'pending';
  const isToldAlready =
    approval.asksBecause === approval.votes?.because || riskReasons.includes(asksBecause ?? '');
  const wasEditedMeanwhile =
    isPending && version !== versionAtOpening && edits.at(-1)?.memberId !== me.memberId;

  return (
    <>
      <div tabIndex={-1} className="relative min-h-0 flex-1 overflow-y-auto outline-none">
        <div className="mx-auto flex max-w-3xl flex-col gap-4 px-4 pb-6 sm:px-8 md:pt-8">
          <Heading approval={approval} />
          <Outcome approval={approval} />
          <Reversals approval={approval} />
          {origin?.kind === 'plan' && (
            <PlanLink planId={origin.approvalId} number={origin.item ?? 0} />
          )}
          {approval.votes && <Votes approval={approval} />}
          {wasEditedMeanwhile ? (
            <Notice tone="warning" role="alert">
              {words.editedMeanwhile}
            </Notice>
          ) : (
            edits.length > 0 && <Notice tone="info">{words.edited}</Notice>
          )}
          <Facts approval={approval} />
          {approval.origin?.kind !== 'watch' && !reversalKindOf(approval) && (
            <Claim approval={approval} />
          )}
          {isPending && asksBecause && !isToldAlready && (
            <p className="text-muted">
              {words.asks} {asksBecause}
            </p>
          )}
          <section className="mt-2">
            <div className="mb-2 flex items-center justify-between">
              <h3 className="font-semibold">{words.history}</h3>
              <LinkButton
                look="quiet"
                size="small"
                icon={ReceiptText}
                href={`/approvals/${id}/receipt`}
              >
                {words.receipt}
              </LinkButton>
            </div>
            <Timeline approvalId={id} />
          </section>
          <CampaignChanges approval={approval} />
        </div>
      </div>
      <DecisionBar approval={approval} wasEditedMeanwhile={wasEditedMeanwhile} nextId={nextId} />
    </>
  );
}

/** The address alone says which request is open, so a new arrival never takes its place. */
export function ApprovalCard({ id, nextId }: { id: string; nextId?: string }): ReactElement {
  const words = useCardWords();
  const query = api.useQuery('get', '/v1/approvals/{id}', pathOf({ id }), { gcTime: 0 });
  return (
    <article className="flex min-h-0 flex-1 flex-col">
      <div className="px-1 py-1 md:hidden">
        <LinkButton look="quiet" size="small" icon={ChevronLeft} href="/approvals">
          {words.inbox}
        </LinkButton>
      </div>
      <Loaded query={query}>
        {(approval) => (
          // Around the buttons too, so that nothing can be approved before its facts are shown.
          <Suspense>
            <LoadedCard approval={approval} nextId={nextId} />
          </Suspense>
        )}
      </Loaded>
    </article>
  );
}
