import { z } from 'zod';
import { Failure, parseParams } from './protocol.js';
import type { World } from './world.js';

const MAX_AGENCY_LOGINS = 50;

const paramSchema = z.strictObject({
  Action: z.literal('Get'),
  SelectionCriteria: z.strictObject({ Logins: z.array(z.string()).optional() }).optional(),
});

/** Live 4's `AccountManagement`, the only place that knows a shared account's balance. */
export function readSharedAccounts({ own, clients }: World, param: unknown): object {
  const logins =
    parseParams(paramSchema, param, 71).SelectionCriteria?.Logins ?? (own ? [own.login] : []);
  const most = own ? 1 : MAX_AGENCY_LOGINS;
  if (logins.length === 0 || logins.length > most)
    throw new Failure(71, `Logins must hold 1 to ${most} values.`);
  const Accounts: object[] = [];
  const ActionsResult: object[] = [];
  for (const Login of logins) {
    const client = clients.find(({ login }) => login === Login);
    const Amount = client?.sharedBalance;
    if (client && Amount !== undefined) {
      Accounts.push({
        AccountID: client.id,
        Login,
        Amount,
        AmountAvailableForTransfer: Amount,
        Currency: 'RUB',
        AccountDayBudget: null,
      });
      continue;
    }
    const [FaultCode, FaultString] = client
      ? [515, 'Shared account must be enabled']
      : [259, 'This client does not exist'];
    ActionsResult.push({
      Login,
      AccountID: null,
      Errors: [{ FaultCode, FaultString, FaultDetail: '' }],
    });
  }
  return { Accounts, ActionsResult };
}
