import { Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api } from '../api/client';
import { useCan } from '../api/me';
import { Button } from '../ui/button';
import { Card, Page } from '../ui/page';
import { Row, Rows } from '../ui/rows';
import { Loaded } from '../ui/states';
import { AllowanceDialog } from './allowance-dialog';
import { type Allowance, allowancesBesides, useAllowanceInWords } from './policy';
import { RemoveDialog } from './remove-dialog';
import { TwoApprovers } from './two-approvers';
import { UnaskedCuts } from './unasked-cuts';
import { WaitingTime } from './waiting-time';
import { useWords } from './words';

function Allowances({ allowances }: { readonly allowances: Allowance[] }): ReactElement {
  const words = useWords();
  const inWords = useAllowanceInWords();
  const canManage = useCan('manage_policy');
  const [dialog, setDialog] = useState<{ editing?: Allowance }>();
  const [removing, setRemoving] = useState<string>();

  const rowOf = (allowance: Allowance): ReactElement => (
    <Row
      key={allowance.currency}
      title={words.accountsIn(allowance.currency)}
      actions={
        canManage && (
          <>
            <Button size="small" onClick={() => setDialog({ editing: allowance })}>
              {words.edit}
            </Button>
            <Button size="small" onClick={() => setRemoving(allowance.currency)}>
              {words.remove}
            </Button>
          </>
        )
      }
    >
      <p className="max-w-2xl text-sm">{inWords(allowance)}</p>
    </Row>
  );

  return (
    <>
      <Card
        title={words.allowances}
        description={allowances.length > 0 ? words.some : words.none}
        isFlush
        actions={
          canManage && (
            <Button size="small" icon={Plus} onClick={() => setDialog({})}>
              {words.add}
            </Button>
          )
        }
      >
        {allowances.length > 0 && (
          <Rows label={words.allowances}>
            {allowances.toSorted((a, b) => a.currency.localeCompare(b.currency)).map(rowOf)}
          </Rows>
        )}
      </Card>
      {dialog && (
        <AllowanceDialog
          {...dialog}
          takenCurrencies={allowances.map(({ currency }) => currency)}
          onClose={() => setDialog(undefined)}
        />
      )}
      {removing && (
        <RemoveDialog
          title={words.removeTitle(removing)}
          description={words.removeEffect}
          confirmLabel={words.remove}
          change={(policy) => ({ allowances: allowancesBesides(policy, removing) })}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </>
  );
}

export default function PolicyPage(): ReactElement {
  const words = useWords();
  const policy = api.useQuery('get', '/v1/policy');
  const description = useCan('manage_policy')
    ? words.description
    : `${words.description} ${words.readOnly}`;
  return (
    <Page title={words.title} description={description}>
      <Loaded query={policy}>
        {({ allowances, approvalTtlSeconds, twoApprovers, unaskedCuts }) => (
          <>
            <Allowances allowances={allowances} />
            <UnaskedCuts unaskedCuts={unaskedCuts} />
            <TwoApprovers twoApprovers={twoApprovers} />
            <Card title={words.always}>
              <ul className="flex list-disc flex-col gap-1 pl-4 marker:text-line-strong">
                {words.alwaysList.map((text) => (
                  <li key={text}>{text}</li>
                ))}
              </ul>
            </Card>
            <WaitingTime seconds={approvalTtlSeconds} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
