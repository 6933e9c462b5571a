import { AppWindow } from 'lucide-react';
import type { ReactElement } from 'react';
import { useAll } from '../api/lists';
import { KeyList } from '../keys/key-list';
import { Card, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { McpAddress } from './mcp-address';
import { useWords } from './words';

export default function AppsPage(): ReactElement {
  const words = useWords();
  return (
    <Page title={words.title} description={words.description}>
      <Card title={words.connect} description={words.connectHint}>
        <McpAddress />
      </Card>
      <Card isFlush>
        <Loaded query={useAll('/v1/keys')}>
          {(keys) => {
            const connected = keys.filter(({ client }) => client);
            return connected.length > 0 ? (
              <KeyList label={words.title} keys={connected} />
            ) : (
              <Empty icon={AppWindow} title={words.empty}>
                {words.emptyHint}
              </Empty>
            );
          }}
        </Loaded>
      </Card>
    </Page>
  );
}
