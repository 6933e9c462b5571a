import { useMutation } from '@tanstack/react-query';
import { FlaskConical, Plug } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { http } from '../api/client';
import { useCan } from '../api/me';
import { ConnectDialog } from '../connections/connect-dialog';
import type { Platform } from '../connections/ways';
import { Button } from '../ui/button';
import { ProblemNotice } from '../ui/notice';
import { Step } from './step';
import { useWords } from './words';

async function addEverySandbox(): Promise<void> {
  const { data } = await http.GET('/v1/catalog');
  for (const { id, hasSandbox } of data?.platforms ?? []) {
    const body = { platform: id as Platform, sandbox: true };
    if (hasSandbox) await http.POST('/v1/connections', { body });
  }
}

export function AccountsStep({ count }: { readonly count: number }): ReactElement {
  const words = useWords();
  const canConnect = useCan('manage_connections');
  const [isConnecting, setConnecting] = useState(false);
  const sandbox = useMutation({ mutationFn: addEverySandbox });
  const hint = canConnect ? words.accountsHint : words.askAdmin;
  return (
    <Step
      number={1}
      title={words.accounts}
      description={count > 0 ? words.connected(count) : hint}
      isDone={count > 0}
    >
      {canConnect && (
        <div className="flex flex-wrap gap-2">
          <Button
            look={count > 0 ? 'plain' : 'primary'}
            icon={Plug}
            onClick={() => setConnecting(true)}
          >
            {words.connect}
          </Button>
          {(count === 0 || sandbox.isPending || sandbox.isError) && (
            <Button icon={FlaskConical} isBusy={sandbox.isPending} onClick={() => sandbox.mutate()}>
              {words.addSandbox}
            </Button>
          )}
        </div>
      )}
      <ProblemNotice error={sandbox.error} />
      {isConnecting && <ConnectDialog onClose={() => setConnecting(false)} />}
    </Step>
  );
}
