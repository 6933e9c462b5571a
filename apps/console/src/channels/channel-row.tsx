import { type ReactElement, useState } from 'react';
import { useCatalog } from '../api/catalog';
import { api } from '../api/client';
import { useCan, useIsLimited } from '../api/me';
import { useLimitText } from '../clients/limit-field';
import { useLanguage } from '../i18n/language';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Notice, ProblemNotice } from '../ui/notice';
import { type Channel, iconOf, pathOf, useEmailOf } from './channel';
import { useDetail } from './detail';
import { LogDialog } from './log-dialog';
import { SettingsDialog } from './settings-dialog';
import { useWords } from './words';

export function ChannelRow({ channel }: { readonly channel: Channel }): ReactElement {
  const words = useWords();
  const detail = useDetail();
  const emailOf = useEmailOf();
  const [dialog, setDialog] = useState<'log' | 'settings'>();
  const test = api.useMutation('post', '/v1/channels/{id}/test');
  const mayManage = useCan('manage_channels');
  const { kind, name, target, topics, paused, error, queued } = channel;
  const limit = useLimitText()(channel.clientIds);
  const isLimited = useIsLimited();
  const Icon = iconOf(kind);
  const language = useLanguage();
  const offer = useCatalog().data?.channels.find((each) => each.kind === kind);
  const where =
    kind === 'email'
      ? target
          .split(',')
          .flatMap((id) => emailOf(id) ?? [])
          .join(', ')
      : target;
  const close = (): void => setDialog(undefined);
  return (
    <li className="flex flex-col gap-3 px-4 py-3.5 sm:px-5">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-3">
        <div className="flex min-w-0 flex-1 basis-72 items-start gap-3">
          <span className="rounded-lg border bg-sunken p-2 text-muted">
            <Icon className="size-4" />
          </span>
          <div className="min-w-0">
            <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
              <bdi className="font-medium">{name}</bdi>
              {paused && <Badge tone="warning">{words.paused}</Badge>}
              {!paused && error && <Badge tone="danger">{words.failing}</Badge>}
              {queued > 0 && error && <Badge>{words.waiting(queued)}</Badge>}
            </div>
            <p className="text-[0.8125rem] text-muted">
              {offer?.title[language] ?? kind} · <bdi>{where}</bdi>
              {limit && (
                <>
                  {' '}
                  · <bdi className="font-medium text-ink">{limit}</bdi>
                </>
              )}
            </p>
            <p className="text-[0.8125rem] text-muted">
              {topics.map((topic) => words.topics[topic]).join(', ') || words.nothingAnnounced}
            </p>
          </div>
        </div>
        <div className="flex flex-wrap gap-2">
          {mayManage && (
            <Button
              size="small"
              isBusy={test.isPending}
              onClick={() => test.mutate(pathOf(channel))}
            >
              {words.test}
            </Button>
          )}
          {!isLimited && (
            <Button size="small" onClick={() => setDialog('log')}>
              {words.log}
            </Button>
          )}
          {mayManage && (
            <Button size="small" onClick={() => setDialog('settings')}>
              {words.settings}
            </Button>
          )}
        </div>
      </div>
      {test.data && (
        <Notice role="status" tone={test.data.status === 'sent' ? 'success' : 'danger'}>
          {test.data.status === 'sent' ? words.testSent : words.testFailed}{' '}
          {detail(test.data.detail)}
        </Notice>
      )}
      {error && test.data?.status !== 'failed' && <Notice tone="danger">{detail(error)}</Notice>}
      <ProblemNotice error={test.error} />
      {dialog === 'log' && <LogDialog channel={channel} onClose={close} />}
      {dialog === 'settings' && <SettingsDialog channel={channel} onClose={close} />}
    </li>
  );
}
