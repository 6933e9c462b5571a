import type { ReactElement } from 'react';
import { publicApi } from '../api/client';
import { Copyable } from '../ui/copyable';
import { Loaded } from '../ui/states';
import { useWords } from './words';

export function McpAddress(): ReactElement {
  const words = useWords();
  return (
    <Loaded query={publicApi.useQuery('get', '/v1/auth/options')}>
      {({ publicUrl }) => (
        <div className="flex flex-col gap-2">
          <Copyable label={words.address} text={`${publicUrl}/mcp`} />
          {!publicUrl.startsWith('https:') && (
            <p className="text-[0.8125rem] text-muted">{words.notPublic}</p>
          )}
        </div>
      )}
    </Loaded>
  );
}
