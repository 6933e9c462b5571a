import { type ReactElement, useEffect, useState } from 'react';
import { Redirect, useLocation, useParams } from 'wouter';
import { usePlatformTitle } from '../api/catalog';
import { api, type Schemas } from '../api/client';
import { useMemberId } from '../api/session';
import { defineWords } from '../i18n/words';
import { Doorway } from '../shell/doorway';
import { SignInPage } from '../sign-in/sign-in-page';
import { LinkButton } from '../ui/button';
import { ProblemNotice } from '../ui/notice';
import { Loading } from '../ui/states';
import { ConnectedAccounts } from './connected';
import { pageBeforeConsent } from './consent-trip';

const useWords = defineWords({
  en: {
    signInFirst:
      'To finish connecting, use the login that began it. If someone else sent you the link, close this page and do not send them its address: nothing has been connected.',
    pending: (platform: string): string => `Connecting ${platform}`,
    done: (platform: string): string => `${platform} is connected`,
    failed: 'Connecting did not finish',
    next: 'Continue',
  },
  ru: {
    signInFirst:
      'Чтобы завершить подключение, войдите под логином, который его начал. Если ссылку вам прислал кто-то другой, закройте страницу и не передавайте ему её адрес: ничего не подключено.',
    pending: (platform) => `${platform}: подключаем`,
    done: (platform) => `${platform}: подключено`,
    failed: 'Подключение не завершено',
    next: 'Продолжить',
  },
});

function Finish(): ReactElement {
  const words = useWords();
  const { platform } = useParams<{ platform: Schemas['AdAccount']['platform'] }>();
  const title = usePlatformTitle()(platform);
  const [path, navigate] = useLocation();
  const [answer] = useState(() => Object.fromEntries(new URLSearchParams(location.search)));
  const { mutate, data, error } = api.useMutation('post', '/v1/connections/consent/finish', {
    // The answer works once, so a reload must not send it again.
    onSuccess: () => navigate(path, { replace: true }),
  });
  const { state } = answer;
  useEffect(() => {
    if (state) mutate({ body: { platform, answer: { ...answer, state } } });
  }, [mutate, platform, answer, state]);

  if (!state) return <Redirect to="/connections" replace />;
  if (!data && !error) {
    return (
      <Doorway title={words.pending(title)}>
        <Loading />
      </Doorway>
    );
  }
  return (
    <Doorway title={data ? words.done(title) : words.failed}>
      {data && <ConnectedAccounts {...data} />}
      <ProblemNotice error={error} />
      <LinkButton href={pageBeforeConsent()} look="primary" size="large">
        {words.next}
      </LinkButton>
    </Doorway>
  );
}

/** Where an ad platform sends the browser back to. The server checks who is signed in. */
export default function ConsentPage(): ReactElement {
  const words = useWords();
  return useMemberId() ? <Finish /> : <SignInPage description={words.signInFirst} />;
}
