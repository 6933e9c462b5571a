import { CirclePause } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { usePlatformTitle } from '../api/catalog';
import { api, NOT_LIVE, PAGED } from '../api/client';
import { useClients } from '../clients/clients';
import { useServerText } from '../server-text';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Choice, TextField } from '../ui/field';
import { matching } from '../ui/matching';
import { Notice, ProblemNotice } from '../ui/notice';
import { Empty, Loaded, Loading, ShowMore } from '../ui/states';
import { CampaignRow } from './campaign-row';
import { useEveryPage } from './every-page';
import { usePauseWords } from './pause-words';
import { type Campaign, keyOf, usePauses } from './pauses';

const FEW_ENOUGH_TO_SCAN = 8;

function Chooser({ campaigns }: { readonly campaigns: readonly Campaign[] }): ReactElement {
  const words = usePauseWords();
  const titleOf = usePlatformTitle();
  const clients = useClients();
  const { outcomes, isSending, error, pause } = usePauses();
  const [search, setSearch] = useState('');
  const [ticked, setTicked] = useState<Record<string, boolean>>({});
  const choose = (some: readonly Campaign[], isChosen: boolean): void =>
    setTicked({ ...ticked, ...Object.fromEntries(some.map((each) => [keyOf(each), isChosen])) });
  const isChosen = (campaign: Campaign): boolean => ticked[keyOf(campaign)] ?? false;
  // One that failed can be tried again.
  const isOffered = (campaign: Campaign): boolean =>
    campaign.canPause && (outcomes.get(keyOf(campaign))?.kind ?? 'failed') === 'failed';

  const shown = matching(campaigns, search, ({ name, accountId, accountName, platform }) => {
    const client = clients.find(({ accountIds }) => accountIds.includes(accountId));
    return `${name} ${accountName} ${titleOf(platform)} ${client?.label ?? ''}`;
  });
  const offered = shown.filter(isOffered);
  const chosen = campaigns.filter(isOffered).filter(isChosen);
  const paused = [...outcomes.values()].filter(({ kind }) => kind === 'paused').length;

  return (
    <>
      {campaigns.length > FEW_ENOUGH_TO_SCAN && (
        <TextField
          type="search"
          label={words.find}
          isLabelHidden
          placeholder={words.find}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      <div className="rounded-lg border">
        <Choice
          label={offered.length > 0 ? `${words.all} (${offered.length})` : words.all}
          className="mx-3 my-1.5"
          disabled={offered.length === 0}
          checked={offered.length > 0 && offered.every(isChosen)}
          onChange={(event) => choose(offered, event.target.checked)}
        />
        <ul>
          {shown.map((campaign) => (
            <CampaignRow
              key={keyOf(campaign)}
              campaign={campaign}
              outcome={outcomes.get(keyOf(campaign))}
              isOffered={isOffered(campaign)}
              isChosen={isChosen(campaign)}
              onChoose={(value) => choose([campaign], value)}
            />
          ))}
        </ul>
        {shown.length === 0 && <p className="border-t p-3 text-muted">{words.noMatch}</p>}
      </div>
      <div className="sticky -bottom-5 -mx-5 -mb-5 flex flex-col gap-3 border-t bg-surface px-5 py-3 sm:-bottom-6 sm:-mx-6 sm:-mb-6 sm:px-6">
        <ProblemNotice error={error} />
        <div className="flex flex-wrap items-center justify-between gap-2">
          <p role="status" className="font-medium">
            {outcomes.size > 0 && words.tally(paused, outcomes.size)}
          </p>
          <Button
            look="danger"
            isBusy={isSending}
            disabled={chosen.length === 0 && !isSending}
            onClick={() => pause(chosen)}
          >
            {words.pause(chosen.length)}
          </Button>
        </div>
      </div>
    </>
  );
}

export default function PauseDialog({ onClose }: { readonly onClose: () => void }): ReactElement {
  const words = usePauseWords();
  const say = useServerText();
  const running = api.useInfiniteQuery(
    'get',
    '/v1/campaigns',
    { params: { query: { status: 'active' } } },
    // Read once each time it opens: a second read would drop the rows that show an outcome.
    { ...PAGED, ...NOT_LIVE, staleTime: Infinity, gcTime: 0 },
  );
  useEveryPage(running);

  return (
    <Dialog title={words.title} description={words.description} isWide onClose={onClose}>
      <Loaded query={running}>
        {({ pages }) => {
          const campaigns = pages.flatMap(({ items }) => items);
          const unread = pages.flatMap(({ failedAccounts }) => failedAccounts);
          const isWhole = !running.hasNextPage && unread.length === 0;
          return (
            <>
              {unread.map(({ accountId, name, code, message }) => (
                <Notice key={accountId} tone="warning" title={words.unread(name)}>
                  {say(message, { code })}
                </Notice>
              ))}
              <ProblemNotice error={running.error} />
              {running.isError ? <ShowMore query={running} /> : running.hasNextPage && <Loading />}
              {campaigns.length > 0 && <Chooser campaigns={campaigns} />}
              {campaigns.length === 0 && isWhole && <Empty icon={CirclePause} title={words.none} />}
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
