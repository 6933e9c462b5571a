import { Printer } from 'lucide-react';
import type { ReactElement } from 'react';
import { useParams } from 'wouter';
import { useStepWords } from '../activity/step-words';
import { api } from '../api/client';
import { useMe } from '../api/me';
import { useFormat } from '../i18n/format';
import { pathOf } from '../inbox/approval';
import { useHeadline } from '../inbox/facts/headline';
import { dotted } from '../inbox/facts/place';
import { standingOf, StandingBadge } from '../inbox/status';
import { useServerText } from '../server-text';
import { Badge } from '../ui/badge';
import { Button, LinkButton } from '../ui/button';
import { Card, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Byline, type Receipt, Version, When } from './receipt-parts';
import { useReceiptWords } from './receipt-words';
import { PolicyTerms, Term, Terms } from './terms';

interface OfReceipt {
  readonly receipt: Receipt;
}

function Heading({ receipt }: OfReceipt): ReactElement {
  const words = useReceiptWords();
  const { args, preview } = receipt.edits.at(-1) ?? receipt.proposal;
  const { action, name, client, place, part } = useHeadline({ tool: receipt.tool, args, preview });
  const standing = standingOf({ status: receipt.status, result: receipt.result });
  return (
    <div className="flex items-start justify-between gap-3 border-b p-4 sm:p-5">
      <div className="min-w-0">
        <h2 className="text-lg font-semibold tracking-tight">{action}</h2>
        <p className="text-muted">{dotted(client, place, name, part)}</p>
      </div>
      {standing === 'pending' ? (
        <Badge tone="warning">{words.waiting}</Badge>
      ) : (
        <StandingBadge standing={standing} />
      )}
    </div>
  );
}

function Story({ receipt }: OfReceipt): ReactElement {
  const words = useReceiptWords();
  const steps = useStepWords();
  const format = useFormat();
  const say = useServerText();
  const { proposal, edits, decision, policy, sentAt, result, fee } = receipt;
  const details = result?.details ?? {};
  const isApprovedPlan = proposal.preview.net && decision?.outcome === 'approved';
  const unsent = isApprovedPlan ? words.sentByItem : words.neverSent;
  return (
    <Terms>
      <Term name={words.proposed}>
        <Version version={proposal} reason={proposal.reason} />
      </Term>
      {edits.map((edit) => (
        <Term key={edit.version} name={words.edited(edit.version)}>
          <Version version={edit} reason={edit.note} />
        </Term>
      ))}
      {receipt.votes.map((vote) => (
        <Term key={vote.revision} name={steps.steps.voted}>
          <p>{steps.version(vote.version)}</p>
          <Byline act={vote} />
        </Term>
      ))}
      <Term name={words.decision}>
        {decision ? (
          <>
            <p className="font-semibold">
              {words.outcomes[decision.outcome]}, {steps.version(decision.version)}
            </p>
            <Byline
              act={decision}
              name={decision.by === 'allowance' ? steps.actors.allowance : undefined}
            />
          </>
        ) : (
          words.undecided
        )}
      </Term>
      <Term name={words.policy}>
        <PolicyTerms policy={policy} />
        {proposal.asksBecause && policy.allowances.length > 0 && (
          <p>
            <span className="text-muted">{words.asked}</span>{' '}
            {say(proposal.asksBecause, proposal.asksBecauseCode)}
          </p>
        )}
        <p className="text-muted">
          {policy.set ? (
            <>
              {words.policySet} <Byline act={policy.set} />
            </>
          ) : (
            words.defaultPolicy
          )}
        </p>
      </Term>
      <Term name={words.sent}>{sentAt ? <When at={sentAt} /> : unsent}</Term>
      {result && (
        <Term name={words.result}>
          <p className="whitespace-pre-wrap">{say(result.message, { code: result.code })}</p>
          <Byline act={result} />
        </Term>
      )}
      {sentAt && Object.keys(details).length > 0 && (
        <Term name={words.answer}>
          <code className="font-mono text-xs/5">{JSON.stringify(details, null, 1)}</code>
        </Term>
      )}
      <Term name={words.fee}>
        <p className="flex items-center gap-2">
          {fee.status !== 'free' && format.money(fee.amount)}
          <Badge>{words.fees[fee.status]}</Badge>
        </p>
      </Term>
    </Terms>
  );
}

function Proof({ receipt }: OfReceipt): ReactElement {
  const words = useReceiptWords();
  const columns: Column<Receipt['events'][number]>[] = [
    {
      header: words.event,
      cell: ({ type, hash }) => (
        <>
          {type}
          <code className="block font-mono text-xs wrap-anywhere text-muted">{hash}</code>
        </>
      ),
    },
    { header: words.revision, isNumeric: true, cell: ({ revision }) => revision },
  ];
  return (
    <Card title={words.proof} description={words.proofHint} isFlush className="break-inside-avoid">
      <Table
        label={words.proof}
        columns={columns}
        rows={receipt.events}
        keyOf={(row) => row.revision}
      />
    </Card>
  );
}

export default function ReceiptPage(): ReactElement {
  const words = useReceiptWords();
  const { id } = useParams<{ id: string }>();
  const { tenant } = useMe();
  const query = api.useQuery('get', '/v1/approvals/{id}/receipt', pathOf({ id }));
  const actions = query.data && (
    <>
      <LinkButton href={`/approvals/${id}`}>{words.open}</LinkButton>
      <Button look="primary" icon={Printer} onClick={() => print()}>
        {words.print}
      </Button>
    </>
  );
  return (
    <Page title={words.title} description={`${tenant.name} · ${id}`} actions={actions}>
      <Loaded query={query}>
        {(receipt) => (
          <>
            <Card isFlush>
              <Heading receipt={receipt} />
              <Story receipt={receipt} />
            </Card>
            <Proof receipt={receipt} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
