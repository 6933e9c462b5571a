import { RefreshCw } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { useCan, useIsLimited } from '../api/me';
import { useFormat } from '../i18n/format';
import { Button } from '../ui/button';
import { Notice, ProblemNotice } from '../ui/notice';
import { Card, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { RelativeTime } from '../ui/time';
import { Findings, Unchecked } from './findings';
import { SettingsDialog } from './settings-dialog';
import { settingsOf, type Watch } from './watch';
import { useWords } from './words';

function Terms({ watch }: { readonly watch: Watch }): ReactElement {
  const words = useWords();
  const format = useFormat();
  const { lastCheckAt, nextCheckAt, isChecking, spikeMultiple, fundsDays } = watch;
  const next = nextCheckAt && <RelativeTime at={nextCheckAt} />;
  const terms: [string, ReactNode][] = [
    [words.lastCheck, lastCheckAt ? <RelativeTime key="last" at={lastCheckAt} /> : words.never],
    [words.nextCheck, isChecking ? words.checking : next],
    [words.spike, words.times(format.number(spikeMultiple))],
    [words.funds, fundsDays > 0 ? words.under(fundsDays) : words.unwatched],
  ];
  return (
    <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
      {terms.map(([name, value]) => (
        <div key={name}>
          <dt className="text-[0.8125rem] text-muted">{name}</dt>
          <dd className="font-medium">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function NoChannel(): ReactNode {
  const words = useWords();
  const channels = api.useQuery('get', '/v1/channels');
  // They see only some of the channels, and can add none.
  if (useIsLimited() || channels.data?.items.length !== 0) return null;
  return (
    <Notice tone="info">
      {words.noChannel}{' '}
      <Link href="/channels" className="font-medium underline">
        {words.addChannel}
      </Link>
    </Notice>
  );
}

function Standing({ watch }: { readonly watch: Watch }): ReactElement {
  const words = useWords();
  const canManage = useCan('manage_policy');
  const [isEditing, setEditing] = useState(false);
  const save = api.useMutation('put', '/v1/watch');
  const check = api.useMutation('post', '/v1/watch/checks');
  const clients = api.useQuery('get', '/v1/clients').data?.items ?? [];
  const covered = clients.filter(({ id }) => watch.clientIds?.includes(id));
  const whileOn = (
    <>
      <Button
        size="small"
        icon={RefreshCw}
        isBusy={check.isPending || watch.isChecking}
        onClick={() => check.mutate({})}
      >
        {words.checkNow}
      </Button>
      <Button size="small" onClick={() => setEditing(true)}>
        {words.settings}
      </Button>
      <Button
        size="small"
        isBusy={save.isPending}
        onClick={() => save.mutate(settingsOf(watch, { enabled: false }))}
      >
        {words.turnOff}
      </Button>
    </>
  );
  return (
    <>
      {watch.enabled ? (
        <Card
          title={words.watching(watch.accountCount)}
          description={watch.clientIds ? covered.map(({ label }) => label).join(', ') : words.all}
          actions={canManage && whileOn}
        >
          <Terms watch={watch} />
        </Card>
      ) : (
        <Card
          title={words.off}
          description={canManage ? words.offHint : `${words.offHint} ${words.askAdmin}`}
          actions={
            canManage && (
              <Button look="primary" onClick={() => setEditing(true)}>
                {words.turnOn}
              </Button>
            )
          }
        />
      )}
      <ProblemNotice error={save.error ?? check.error} />
      {watch.enabled && canManage && <NoChannel />}
      {isEditing && <SettingsDialog watch={watch} onClose={() => setEditing(false)} />}
    </>
  );
}

export default function WatchPage(): ReactElement {
  const words = useWords();
  const query = api.useQuery('get', '/v1/watch');
  return (
    <Page title={words.title} description={words.description}>
      <Loaded query={query}>
        {(watch) => (
          <>
            <Standing watch={watch} />
            {watch.unchecked.length > 0 && <Unchecked unchecked={watch.unchecked} />}
            {(watch.enabled || watch.findings.length > 0) && <Findings findings={watch.findings} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
