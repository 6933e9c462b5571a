import { BellRing, Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api } from '../api/client';
import { useCan } from '../api/me';
import { Button } from '../ui/button';
import { Card, Page } from '../ui/page';
import { Rows } from '../ui/rows';
import { Empty, Loaded } from '../ui/states';
import { AddDialog } from './add-dialog';
import { ChannelRow } from './channel-row';
import { ChatAccounts } from './chat-accounts';
import { DecisionTokens } from './decision-tokens';
import { useWords } from './words';

export default function ChannelsPage(): ReactElement {
  const words = useWords();
  // A delivery is no event of the tenant's, so nothing else would show how it went.
  const channels = api.useQuery('get', '/v1/channels', {}, { refetchInterval: 5_000 });
  const [isAdding, setAdding] = useState(false);
  const mayDecide = useCan('decide');
  const chats = channels.data?.items.filter(({ readers }) => readers === 'chat') ?? [];
  return (
    <Page
      title={words.title}
      description={words.description}
      actions={
        useCan('manage_channels') && (
          <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
            {words.add}
          </Button>
        )
      }
    >
      <Card isFlush>
        <Loaded query={channels}>
          {({ items }) =>
            items.length > 0 ? (
              <Rows label={words.title}>
                {items.map((channel) => (
                  <ChannelRow key={channel.id} channel={channel} />
                ))}
              </Rows>
            ) : (
              <Empty icon={BellRing} title={words.empty}>
                {words.emptyHint}
              </Empty>
            )
          }
        </Loaded>
      </Card>
      {mayDecide && chats.length > 0 && <ChatAccounts chats={chats} />}
      {mayDecide && <DecisionTokens />}
      {isAdding && <AddDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
