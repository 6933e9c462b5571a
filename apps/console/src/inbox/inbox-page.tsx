import { clsx } from 'clsx';
import { CircleCheck, Keyboard, MousePointerClick } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useLocation, useParams } from 'wouter';
import { useCan } from '../api/me';
import { ClientFilter } from '../clients/client-filter';
import { useClients } from '../clients/clients';
import { Button } from '../ui/button';
import { useTitle } from '../ui/page';
import { Segments } from '../ui/segments';
import { Empty, Loaded } from '../ui/states';
import { ApprovalCard } from './card/card';
import { Count, useCounts } from './queue/counts';
import { List } from './queue/list';
import { useSelection } from './queue/selection';
import { SelectionBar } from './queue/selection-bar';
import { useNeighbours, useQueue, type View } from './queue/use-queue';
import { useQueueWords } from './queue/words';
import { ShortcutsDialog, useShortcut, useShortcutWords } from './shortcuts';

interface ViewChoiceProps {
  value: View;
  clientId?: string;
  onChange: (view: View) => void;
}

function ViewChoice({ clientId, ...props }: ViewChoiceProps): ReactElement {
  const words = useQueueWords();
  const { pending, unknown } = useCounts(clientId);
  const counts = { waiting: pending, problems: unknown, history: 0 };
  const options = (['waiting', 'problems', 'history'] as const).map((value) => ({
    value,
    label: (
      <>
        {words.views[value]}
        <Count count={counts[value]} tone={value === 'problems' ? 'danger' : 'success'} />
      </>
    ),
  }));
  return <Segments label={words.show} options={options} {...props} />;
}

/** The list beside the open request. A phone shows one or the other. */
export function InboxPage(): ReactElement {
  const words = useQueueWords();
  const shortcutWords = useShortcutWords();
  const { id: openId } = useParams<{ id?: string }>();
  const [, navigate] = useLocation();
  const [view, setView] = useState<View>('waiting');
  const [isHelpOpen, setHelpOpen] = useState(false);
  const { pending } = useCounts();
  const [chosenId, setChosenId] = useState('');
  // A client that is gone must not go on filtering unseen.
  const clientId = useClients().find(({ id }) => id === chosenId)?.id;
  const queue = useQueue(view, clientId);
  const listed = queue.data ?? [];
  const { current, next, previous } = useNeighbours(listed, openId);
  const canSelect = useCan('decide') && view === 'waiting';
  const selection = useSelection(canSelect ? listed : []);

  useTitle(pending > 0 ? `(${pending}) ${words.title}` : words.title);
  useShortcut('j', () => next && navigate(`/approvals/${next.id}`));
  useShortcut('k', () => previous && navigate(`/approvals/${previous.id}`));
  useShortcut('x', () => canSelect && current && selection.toggle(current));
  useShortcut('shift+slash', () => setHelpOpen(true));

  const [emptyTitle, emptyText] = words.empty[view];
  return (
    <div className="flex h-full">
      <section
        className={clsx(
          'flex min-w-0 flex-col bg-surface max-md:flex-1 md:w-80 md:shrink-0 md:border-r xl:w-96 print:hidden',
          openId && 'max-md:hidden',
        )}
      >
        <div className="flex flex-col gap-3 border-b p-4">
          <div className="flex items-center justify-between">
            <h1 className="text-xl font-semibold tracking-tight">{words.title}</h1>
            <Button
              look="quiet"
              size="small"
              icon={Keyboard}
              aria-label={shortcutWords.title}
              title={shortcutWords.title}
              className="pointer-coarse:hidden"
              onClick={() => setHelpOpen(true)}
            />
          </div>
          <ViewChoice value={view} clientId={clientId} onChange={setView} />
          <ClientFilter
            isLabelHidden
            value={clientId ?? ''}
            onChange={({ target }) => setChosenId(target.value)}
          />
        </div>
        <Loaded key={`${view} ${clientId}`} query={queue}>
          {(approvals) =>
            approvals.length === 0 ? (
              <Empty icon={CircleCheck} title={emptyTitle}>
                {clientId ? words.onlyClient : emptyText}
              </Empty>
            ) : (
              <List
                approvals={approvals}
                openId={openId}
                selection={canSelect ? selection : undefined}
                onNearEnd={queue.loadMore}
              />
            )
          }
        </Loaded>
        <SelectionBar selection={selection} />
      </section>
      <div className={clsx('flex min-w-0 flex-1 flex-col', !openId && 'max-md:hidden')}>
        {openId && <ApprovalCard key={openId} id={openId} nextId={(next ?? previous)?.id} />}
        {!openId && listed.length > 0 && (
          <div className="my-auto">
            <Empty icon={MousePointerClick} title={words.pick}>
              {words.pickHint}
            </Empty>
          </div>
        )}
      </div>
      {isHelpOpen && <ShortcutsDialog onClose={() => setHelpOpen(false)} />}
    </div>
  );
}
