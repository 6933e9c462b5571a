import { type ReactElement, useState } from 'react';
import { useCatalog, usePlatformTitle } from '../api/catalog';
import { api } from '../api/client';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Actions } from '../ui/form';
import { Segments } from '../ui/segments';
import { Loaded } from '../ui/states';
import { ConnectForm } from './connect-form';
import { useWords } from './connect-words';
import { type Connected, ConnectedAccounts } from './connected';
import type { Platform } from './ways';

interface ConnectDialogProps {
  /** The connection to make again. */
  readonly renewing?: { readonly platform: Platform; readonly sandbox: boolean };
  readonly onClose: () => void;
}

export function ConnectDialog({ renewing, onClose }: ConnectDialogProps): ReactElement {
  const words = useWords();
  const titleOf = usePlatformTitle();
  const options = api.useQuery('get', '/v1/connections/options');
  const catalog = useCatalog();
  const platforms = catalog.data?.platforms ?? [];
  const [chosen, setPlatform] = useState<string | undefined>(renewing?.platform);
  const platform = chosen ?? platforms[0]?.id ?? '';
  const offer = platforms.find(({ id }) => id === platform);
  const [connected, setConnected] = useState<Connected>();

  return (
    <Dialog
      title={renewing ? words.renewTitle(titleOf(platform)) : words.title}
      description={renewing && words.renewal}
      isWide
      onClose={onClose}
    >
      {!renewing && !connected && (
        <Segments
          label={words.platform}
          value={platform}
          options={platforms.map(({ id }) => ({ value: id, label: titleOf(id) }))}
          onChange={setPlatform}
        />
      )}
      {connected ? (
        <>
          <ConnectedAccounts {...connected} />
          <Actions>
            <Button look="primary" autoFocus onClick={onClose}>
              {words.done}
            </Button>
          </Actions>
        </>
      ) : (
        <Loaded query={options}>
          {(offered) =>
            !offer ? (
              <Loaded query={catalog}>{() => null}</Loaded>
            ) : (
              <ConnectForm
                // One platform's secrets must never be sent to another.
                key={platform}
                offer={offer}
                offered={offered}
                firstWay={renewing?.sandbox ? 'sandbox' : undefined}
                onConnected={setConnected}
                onCancel={onClose}
              />
            )
          }
        </Loaded>
      )}
    </Dialog>
  );
}
