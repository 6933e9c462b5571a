import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { type Got, http } from '../api/client';
import { useAll } from '../api/lists';
import { useFormat } from '../i18n/format';
import { useOptionWords } from './option-words';
import { useWords } from './words';

export type Policy = Got<'/v1/policy'>;
export type Allowance = Policy['allowances'][number];

export type Change = (current: Policy) => Partial<Policy>;

/** The route replaces the whole policy, so a stale page could bring back what another admin removed. */
async function applyToCurrent(change: Change): Promise<void> {
  const { data: current } = await http.GET('/v1/policy');
  if (current) await http.PUT('/v1/policy', { body: { ...current, ...change(current) } });
}

export const usePolicyChange = (onSuccess: () => void): UseMutationResult<void, Error, Change> =>
  useMutation({ mutationFn: applyToCurrent, onSuccess });

export const allowancesBesides = ({ allowances }: Policy, currency: string): Allowance[] =>
  allowances.filter((allowance) => allowance.currency !== currency);

export function useAllowanceInWords(): (allowance: Allowance) => string {
  const words = useWords();
  const format = useFormat();
  return ({ currency, threshold, dailyCap, maxStepPercent }) =>
    words.rule({
      threshold: format.money({ amount: threshold, currency }),
      dailyCap: format.money({ amount: dailyCap, currency }),
      step: format.percent(maxStepPercent / 100),
    });
}

/** Those of the connected ad accounts. */
export function useCurrencies(): string[] {
  const accounts = useAll('/v1/connections').data?.flatMap((connection) => connection.accounts);
  return [...new Set(accounts?.map((account) => account.currency))];
}

export function useTwoApproversInWords({
  twoApprovers,
}: Pick<Policy, 'twoApprovers'>): string | undefined {
  const words = useOptionWords();
  const format = useFormat();
  const limits = twoApprovers?.map(({ currency, above }) =>
    format.money({ amount: above, currency }),
  );
  return limits && words.twoRule(limits);
}
