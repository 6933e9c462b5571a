import { z } from 'zod';
import { toMicros, totalMicros } from '#libs/kernel';
import type { Funds } from '../port/metrics.js';
import type { AccountReader } from './account-reader.js';
import { idField, textField } from './wire.js';

const NO_SHARED_ACCOUNT = '515';

/** Live 4 counts in whole units, as a string or a float. What lies beyond a micro is cut off. */
const amountField = z
  .string()
  .regex(/^-?\d+(\.\d+)?$/)
  .transform((amount) => {
    const micros = toMicros(amount.replace(/^-/, '').replace(/(\.\d{6})\d+$/, '$1'));
    return amount.startsWith('-') ? -micros : micros;
  });

const faultSchema = z.object({ FaultCode: idField, FaultString: textField });

const dataSchema = z.object({
  Accounts: z.array(z.object({ Amount: amountField, Currency: textField })).nullish(),
  ActionsResult: z.array(z.object({ Errors: z.array(faultSchema).nullish() })).nullish(),
});

const unavailable = (reason: string): Funds => ({ kind: 'unavailable', reason });

async function sumCampaignFunds(reader: AccountReader): Promise<Funds> {
  const balances = (await reader.campaigns()).flatMap(({ ownFundsMicros }) => ownFundsMicros ?? []);
  if (balances.length === 0)
    return unavailable('The account has no shared account, and no campaign holds money.');
  return { kind: 'balance', micros: totalMicros(balances) };
}

/** The shared account's balance, which only Live 4 knows. Without one, each campaign holds money. */
export async function readFunds(reader: AccountReader): Promise<Funds> {
  const { api, currency } = reader;
  const selection = api.login === undefined ? {} : { Logins: [api.login] };
  const { Accounts, ActionsResult } = await api.readLive(
    'AccountManagement',
    { Action: 'Get', SelectionCriteria: selection },
    dataSchema,
  );
  const account = Accounts?.[0];
  if (account) {
    return account.Currency === currency
      ? { kind: 'balance', micros: account.Amount }
      : unavailable(`Yandex gives the balance in a currency other than ${currency}.`);
  }
  const fault = ActionsResult?.[0]?.Errors?.[0];
  if (!fault || fault.FaultCode === NO_SHARED_ACCOUNT) return sumCampaignFunds(reader);
  return unavailable(
    `Yandex does not show the balance to the connected user (${fault.FaultCode}: ${fault.FaultString}).`,
  );
}
