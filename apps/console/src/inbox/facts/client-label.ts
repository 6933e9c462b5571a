import { type Client, useClients } from '../../clients/clients';
import { useLimitWords } from '../../clients/limit-words';
import { type Approval, isUpstreamCall } from '../approval';

const CLIENTS_NAMED = 2;

/** A plan names its accounts in its items. */
function accountIdsIn(args: Approval['args']): unknown[] {
  const items = (Array.isArray(args.items) ? args.items : []) as (Partial<Approval> | null)[];
  return [args.accountId, ...items.map((item) => item?.args?.accountId)];
}

/** Whose accounts a request touches. Empty if they belong to no client. */
export function useClientLabel(approval: Approval): string {
  const words = useLimitWords();
  const ids = isUpstreamCall(approval) ? [] : accountIdsIn(approval.args);
  const isTouched = ({ accountIds }: Client): boolean => accountIds.some((id) => ids.includes(id));
  const labels = useClients()
    .filter(isTouched)
    .map(({ label }) => label);
  return labels.length > CLIENTS_NAMED ? words.count(labels.length) : labels.join(', ');
}
