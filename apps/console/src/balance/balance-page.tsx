import { Plus } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { api } from '../api/client';
import { useCan, useIsLimited } from '../api/me';
import { Button } from '../ui/button';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { CheckoutOutcome } from './checkout-outcome';
import { FeeCaps } from './fee-caps';
import { History } from './history';
import { LowLevel } from './low-level';
import { Prices } from './prices';
import { Statement } from './statement';
import { Summary } from './summary';
import { TopUpDialog } from './top-up-dialog';
import { Usage } from './usage';
import { useWords } from './words';

function WorkspaceBalance(): ReactElement {
  const words = useWords();
  const mayPay = useCan('manage_billing');
  const balanceQuery = api.useQuery('get', '/v1/balance');
  const billing = api.useQuery('get', '/v1/billing').data;
  const [isAdding, setAdding] = useState(false);
  const takesPayments = billing !== undefined && billing.mode !== 'operator';
  const addCredit = (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      {words.addCredit}
    </Button>
  );

  return (
    <Page
      title={words.title}
      description={words.description}
      actions={mayPay && takesPayments && addCredit}
    >
      <CheckoutOutcome />
      <Loaded query={balanceQuery}>
        {(balance) => (
          <>
            <Summary balance={balance} isOnOperatorCredit={billing?.mode === 'operator'} />
            <Usage />
            <History hasTopUps={takesPayments} />
            <FeeCaps currency={balance.available.currency} />
            <div className="grid gap-5 md:grid-cols-2">
              <div className="flex min-w-0 flex-col gap-5">
                <Statement />
                <LowLevel currency={balance.available.currency} />
              </div>
              <Prices />
            </div>
          </>
        )}
      </Loaded>
      {isAdding && billing && <TopUpDialog billing={billing} onClose={() => setAdding(false)} />}
    </Page>
  );
}

export default function BalancePage(): ReactElement {
  const words = useWords();
  if (!useIsLimited()) return <WorkspaceBalance />;
  return (
    <Page title={words.title}>
      <div className="grid items-start gap-5 md:grid-cols-2">
        <Statement />
        <Prices />
      </div>
    </Page>
  );
}
