import { useMutation } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { Link } from 'wouter';
import { http, type Schemas } from '../api/client';
import { EXACT_TIME, useFormat } from '../i18n/format';
import { Summary } from '../inbox/facts/summary';
import { useWords as useKeyWords } from '../keys/words';
import { useWords as useMemberWords } from '../members/words';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { TextField } from '../ui/field';
import { Form } from '../ui/form';
import { ProblemNotice } from '../ui/notice';
import { Card } from '../ui/page';
import { PolicyTerms, Term, Terms } from './terms';
import { useWords } from './words';

/** Now, as a `datetime-local` field holds it. Sweden writes times in that order. */
const localNow = (): string => new Date().toLocaleString('sv').replace(' ', 'T').slice(0, 16);

/** To the end of that minute, so that the present minute holds what has just happened. */
async function stateAt(localMinute: string): Promise<Schemas['PastState'] | undefined> {
  const at = new Date(`${localMinute}:59.999`).toISOString();
  return (await http.GET('/v1/audit/state', { params: { query: { at } } })).data;
}

function Approvals({ approvals }: { readonly approvals: Schemas['Approval'][] }): ReactNode {
  const words = useWords();
  if (approvals.length === 0) return words.none;
  return approvals.map((approval) => (
    <Link
      key={approval.id}
      href={`/approvals/${approval.id}/receipt`}
      className="flex max-w-md rounded-lg border px-3 py-2 hover:bg-sunken"
    >
      <Summary approval={approval} />
    </Link>
  ));
}

function Named({ name, kind }: { name: string; kind: string }): ReactElement {
  return (
    <p className="flex flex-wrap items-center gap-x-2">
      <bdi>{name}</bdi> <Badge>{kind}</Badge>
    </p>
  );
}

function PastState({ state }: { readonly state: Schemas['PastState'] }): ReactElement {
  const words = useWords();
  const format = useFormat();
  const { roles } = useMemberWords();
  const { accesses } = useKeyWords();
  const { balance, keys, approvalsInProgress } = state;
  return (
    <div className="border-t">
      <h3 className="flex flex-wrap items-center gap-2 border-b bg-sunken px-4 py-2.5 font-medium sm:px-5">
        {words.asOf(format.dateTime(state.at, EXACT_TIME), format.number(state.revision))}
        {state.frozen && <Badge tone="danger">{words.frozen}</Badge>}
      </h3>
      <Terms>
        <Term name={words.available}>{format.money(balance.available)}</Term>
        <Term name={words.reserved}>{format.money(balance.reserved)}</Term>
        <Term name={words.policy}>
          <PolicyTerms policy={state.policy} />
        </Term>
        <Term name={words.members}>
          {state.members.map(({ id, email, role }) => (
            <Named
              key={id}
              name={email ?? words.formerMember(id)}
              kind={roles[role as keyof typeof roles].label}
            />
          ))}
        </Term>
        <Term name={words.keys}>
          {keys.length === 0 && words.none}
          {keys.map(({ id, name, access }) => (
            <Named key={id} name={name} kind={accesses[access].label} />
          ))}
        </Term>
        <Term name={words.pending}>
          <Approvals approvals={state.pendingApprovals} />
        </Term>
        {approvalsInProgress.length > 0 && (
          <Term name={words.inProgress}>
            <Approvals approvals={approvalsInProgress} />
          </Term>
        )}
      </Terms>
    </div>
  );
}

export function PastStateCard(): ReactElement {
  const words = useWords();
  // Not a query: a replay can take long, so it runs only when it is asked for.
  const replay = useMutation({ mutationFn: stateAt });
  return (
    <Card title={words.past} description={words.pastHint} isFlush>
      <Form className="p-4 sm:px-5" onSubmit={(text) => replay.mutate(text('at'))}>
        <div className="flex flex-wrap items-end gap-3">
          <TextField
            type="datetime-local"
            name="at"
            label={words.moment}
            required
            max="9999-12-31T00:00"
            defaultValue={localNow()}
          />
          <Button type="submit" isBusy={replay.isPending}>
            {words.show}
          </Button>
        </div>
        <ProblemNotice error={replay.error} />
      </Form>
      <div aria-live="polite">{replay.data && <PastState state={replay.data} />}</div>
    </Card>
  );
}
