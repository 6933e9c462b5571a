import type { ReactElement, ReactNode } from 'react';
import { useOptionWords } from '../policy/option-words';
import { type Policy, useAllowanceInWords, useTwoApproversInWords } from '../policy/policy';
import { useWords as usePolicyWords } from '../policy/words';
import { useWords } from './words';

/** With the seconds and the zone, since it may be read on paper, and elsewhere. */
export function Terms({ children }: { readonly children: ReactNode }): ReactElement {
  return <dl className="divide-y">{children}</dl>;
}

export function Term({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <div className="grid gap-x-6 gap-y-1 px-4 py-3 sm:grid-cols-[11rem_minmax(0,1fr)] sm:px-5 print:grid-cols-[9rem_minmax(0,1fr)] print:py-2">
      <dt className="text-muted">{name}</dt>
      <dd className="flex min-w-0 flex-col gap-1">{children}</dd>
    </div>
  );
}

function Allowances({ allowances }: Pick<Policy, 'allowances'>): ReactNode {
  const words = usePolicyWords();
  const inWords = useAllowanceInWords();
  const { noAllowance } = useWords();
  if (allowances.length === 0) return <p>{noAllowance}</p>;
  return allowances.map((allowance) => (
    <p key={allowance.currency}>
      <span className="font-medium">{words.accountsIn(allowance.currency)}.</span>{' '}
      {inWords(allowance)}
    </p>
  ));
}

export function PolicyTerms({ policy }: { readonly policy: Policy }): ReactElement {
  const { cutsRule } = useOptionWords();
  const twoApprovers = useTwoApproversInWords(policy);
  const { allowances, unaskedCuts } = policy;
  return (
    <>
      {(allowances.length > 0 || !unaskedCuts) && <Allowances allowances={allowances} />}
      {unaskedCuts && <p>{cutsRule(unaskedCuts.maxPerDay)}</p>}
      {twoApprovers && <p>{twoApprovers}</p>}
    </>
  );
}
