import { type ReactElement, type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { api, type Got, publicApi, type Schemas } from '../api/client';
import { useLanguage } from '../i18n/language';
import { Choices } from '../ui/choices';
import { Copyable } from '../ui/copyable';
import { TextField } from '../ui/field';
import { Form } from '../ui/form';
import { Notice } from '../ui/notice';
import { SubmitRow } from '../ui/submit-row';
import { useWords } from './connect-words';
import type { Connected } from './connected';
import { leaveForConsent } from './consent-trip';
import { type Platform, type Secret, SECRETS, type Way, waysTo } from './ways';

function SecretField({ name }: { readonly name: Secret }): ReactElement {
  return (
    <TextField
      label={useWords().secrets[name]}
      name={name}
      // Into a password field, a browser would fill the member's own password.
      className={name === 'clientId' ? undefined : '[&_input]:[-webkit-text-security:disc]'}
      autoComplete="off"
      autoCapitalize="none"
      spellCheck={false}
      required
    />
  );
}

function RedirectAddress({ platform }: { readonly platform: Platform }): ReactNode {
  const words = useWords();
  const server = publicApi.useQuery('get', '/v1/auth/options').data;
  if (!server) return null;
  return (
    <div className="flex flex-col gap-1.5">
      <p className="font-medium">{words.redirect}</p>
      <Copyable label={words.redirect} text={`${server.publicUrl}/app/connected/${platform}`} />
    </div>
  );
}

interface ConnectFormProps {
  readonly offer: Schemas['PlatformOffer'];
  readonly offered: Got<'/v1/connections/options'>;
  readonly firstWay?: Way;
  readonly onConnected: (connected: Connected) => void;
  readonly onCancel: () => void;
}

export function ConnectForm(props: ConnectFormProps): ReactElement {
  const { offer, offered } = props;
  const { listField } = offer;
  const platform = offer.id as Platform;
  const language = useLanguage();
  const words = useWords();
  const [here] = useLocation();
  const ways = waysTo(offer, offered);
  const [way, setWay] = useState(props.firstWay ?? ways[0] ?? 'sandbox');
  const connect = api.useMutation('post', '/v1/connections', { onSuccess: props.onConnected });
  const consent = api.useMutation('post', '/v1/connections/consent', {
    onSuccess: ({ url }) => leaveForConsent(url, here),
  });
  const isByConsent = way === 'consent' || way === 'ownConsent';
  const mutation = isByConsent ? consent : connect;
  const secrets: readonly Secret[] = SECRETS[way];

  function submit(text: (name: string) => string): void {
    if (way === 'sandbox') return connect.mutate({ body: { platform, sandbox: true } });
    if (isByConsent) {
      const own = { clientId: text('clientId'), clientSecret: text('clientSecret') };
      return consent.mutate({ body: { platform, client: way === 'consent' ? undefined : own } });
    }
    const typed = Object.fromEntries(secrets.map((name) => [name, text(name)]));
    const listed = listField && {
      [listField.name]: text(listField.name).match(/[^\s,;]+/g) ?? undefined,
    };
    connect.mutate({ body: { platform, credentials: { ...typed, ...listed } } });
  }

  return (
    <Form onSubmit={submit}>
      <Choices
        label={words.how}
        name="way"
        value={way}
        options={ways.map((value) => ({ value, ...words.ways[value] }))}
        onChange={(chosen) => {
          setWay(chosen);
          mutation.reset();
        }}
      />
      {!offered.allowsRealAccounts && <Notice>{words.demo}</Notice>}
      {secrets.length > 0 && (
        <>
          <p className="text-muted">
            {offer.needs[language]} {words.encrypted}
          </p>
          {isByConsent && <RedirectAddress platform={platform} />}
          {secrets.map((name) => (
            <SecretField key={name} name={name} />
          ))}
          {listField && !isByConsent && (
            <TextField
              label={listField.label[language]}
              hint={listField.hint?.[language]}
              name={listField.name}
            />
          )}
        </>
      )}
      <SubmitRow
        submitLabel={isByConsent ? words.goTo(offer.title[language]) : words.connect}
        mutation={mutation}
        onCancel={props.onCancel}
      />
    </Form>
  );
}
