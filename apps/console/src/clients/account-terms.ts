import { http, type Schemas } from '../api/client';

export type Account = Schemas['AdAccount'];

/** What was typed. A null target clears it. */
export interface Draft {
  readonly label?: string;
  readonly target?: string | null;
  readonly isUnreadable?: boolean;
}

interface Change {
  readonly account: Account;
  readonly terms: { readonly client?: string | null; readonly monthlyTarget?: string | null };
}

export function changeOf(account: Account, { label, target }: Draft = {}): Change[] {
  const isMoved = label !== undefined && label.trim() !== (account.client?.label ?? '');
  const isRetargeted = target !== undefined && target !== (account.monthlyTarget?.amount ?? null);
  const terms = {
    client: isMoved ? label.trim() || null : undefined,
    monthlyTarget: isRetargeted ? target : undefined,
  };
  return isMoved || isRetargeted ? [{ account, terms }] : [];
}

/** Alike changes share a request. After a failure, those that were saved no longer count as changes. */
export async function saveChanges(changes: readonly Change[]): Promise<void> {
  const batches = new Map<string, Change['terms'] & { accountIds: string[] }>();
  for (const { account, terms } of changes) {
    const key = JSON.stringify([account.currency, terms]);
    const batch = batches.get(key) ?? { ...terms, accountIds: [] };
    batch.accountIds.push(account.id);
    batches.set(key, batch);
  }
  for (const body of batches.values()) await http.PATCH('/v1/accounts', { body });
}
