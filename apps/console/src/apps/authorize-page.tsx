import { type ReactElement, useState } from 'react';
import { useParams } from 'wouter';
import { api, NOT_LIVE, type Schemas } from '../api/client';
import { useCan, useMe } from '../api/me';
import { hasStatus } from '../api/problem';
import { signOut } from '../api/session';
import { ACCESSES, type Scope, ScopeField, scopeLists } from '../keys/scope-field';
import { useWords as useKeyWords } from '../keys/words';
import { Doorway } from '../shell/doorway';
import { SignedIn } from '../shell/signed-in';
import { Button, LinkButton } from '../ui/button';
import { Choices } from '../ui/choices';
import { TextField } from '../ui/field';
import { Form } from '../ui/form';
import { Notice, ProblemNotice } from '../ui/notice';
import { Loaded } from '../ui/states';
import { AskingClient } from './asking-client';
import { destinationOf } from './destination';
import { useWords } from './words';

interface ChoiceProps {
  readonly id: string;
  readonly client: Schemas['KeyClient'];
  readonly onAnswered: (answer: { url: string }) => void;
}

function ConsentForm({ id, client, onAnswered: onSuccess }: ChoiceProps): ReactElement {
  const words = useWords();
  const keyWords = useKeyWords();
  const canAllow = useCan('own_keys');
  const allow = api.useMutation('post', '/v1/oauth/requests/{id}/allow', { onSuccess });
  const deny = api.useMutation('post', '/v1/oauth/requests/{id}/deny', { onSuccess });
  const [access, setAccess] = useState<(typeof ACCESSES)[number]>('read');
  const [scope, setScope] = useState<Scope>({ reach: 'all', ids: [] });
  const [wasTried, setTried] = useState(false);
  const isScopeEmpty = scope.reach !== 'all' && scope.ids.length === 0;
  const params = { path: { id } };

  function submit(text: (name: string) => string): void {
    setTried(true);
    if (isScopeEmpty) return;
    allow.mutate({ params, body: { name: text('name'), access, ...scopeLists(scope) } });
  }

  return (
    <Form onSubmit={submit}>
      <AskingClient client={client} />
      <Notice tone="warning">{canAllow ? words.caution : words.viewer}</Notice>
      {canAllow && (
        <>
          <Choices
            label={keyWords.access}
            name="access"
            value={access}
            options={ACCESSES.map((value) => ({ value, ...keyWords.accesses[value] }))}
            onChange={setAccess}
          />
          <ScopeField
            scope={scope}
            error={wasTried && isScopeEmpty ? keyWords.chooseOne : undefined}
            onChange={setScope}
          />
          <TextField
            label={keyWords.name}
            hint={keyWords.nameHint}
            name="name"
            defaultValue={client.name ?? destinationOf(client.redirectUri).place}
            autoComplete="off"
            maxLength={100}
            required
          />
        </>
      )}
      <ProblemNotice error={allow.error ?? deny.error} />
      <div className="flex gap-2 *:flex-1">
        <Button size="large" isBusy={deny.isPending} onClick={() => deny.mutate({ params })}>
          {words.deny}
        </Button>
        {canAllow && (
          <Button type="submit" look="primary" size="large" isBusy={allow.isPending}>
            {words.allow}
          </Button>
        )}
      </div>
      {canAllow && <p className="text-[0.8125rem] text-muted">{words.neverApproves}</p>}
    </Form>
  );
}

function Consent(): ReactElement {
  const words = useWords();
  const { email, tenant } = useMe();
  const { id } = useParams<{ id: string }>();
  const asked = api.useQuery(
    'get',
    '/v1/oauth/requests/{id}',
    { params: { path: { id } } },
    NOT_LIVE,
  );
  const [isLeaving, setLeaving] = useState(false);

  function leave({ url }: { url: string }): void {
    setLeaving(true);
    location.replace(url);
  }

  if (isLeaving || hasStatus(asked.error, 404)) {
    return (
      <Doorway title={isLeaving ? words.leaving : words.failed}>
        {isLeaving ? <p>{words.leavingHint}</p> : <ProblemNotice error={asked.error} />}
        <LinkButton href="/apps">{words.toConsole}</LinkButton>
      </Doorway>
    );
  }
  return (
    <Doorway title={words.consentTitle} description={words.signedInAs(email, tenant.name)} isWide>
      <Loaded query={asked}>
        {(client) => <ConsentForm id={id} client={client} onAnswered={leave} />}
      </Loaded>
      <button
        type="button"
        className="link self-start text-[0.8125rem]"
        onClick={() => void signOut()}
      >
        {words.switchLogin}
      </button>
    </Doorway>
  );
}

/** Where an MCP client sends the browser, to be let in. */
export default function AuthorizePage(): ReactElement {
  return (
    <SignedIn why={useWords().signInFirst}>
      <Consent />
    </SignedIn>
  );
}
