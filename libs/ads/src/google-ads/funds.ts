import { z } from 'zod';
import type { Funds } from '../port/metrics.js';
import type { PlatformAccount } from '../port/platform.js';
import type { GoogleAdsApi } from './api.js';
import { signedInt64Field, textField } from './wire.js';

const ACCOUNT_BUDGETS = {
  from: 'account_budget',
  fields: [
    'account_budget.status',
    'account_budget.approved_start_date_time',
    'account_budget.approved_end_date_time',
    'account_budget.adjusted_spending_limit_micros',
    'account_budget.adjusted_spending_limit_type',
    'account_budget.amount_served_micros',
  ],
  row: z
    .object({
      accountBudget: z.object({
        approvedStartDateTime: textField,
        approvedEndDateTime: textField,
        adjustedSpendingLimitMicros: signedInt64Field.optional(),
        amountServedMicros: signedInt64Field.default(0n),
      }),
    })
    .transform((row) => row.accountBudget),
};

const unavailable = (reason: string): Funds => ({
  kind: 'unavailable',
  reason: `Google Ads reports no account balance, and ${reason}.`,
});

/** Google has no balance. An invoiced account has a limit, and that less its spend is room. */
export async function readFunds(api: GoogleAdsApi, account: PlatformAccount): Promise<Funds> {
  const budgets = await api.search(account, ACCOUNT_BUDGETS, [
    "account_budget.status = 'APPROVED'",
  ]);
  // Swedish writes times as Google does, yyyy-MM-dd HH:mm:ss, so they compare as text.
  const now = new Date().toLocaleString('sv', { timeZone: account.timeZone });
  const current = budgets.find(
    ({ approvedStartDateTime: start, approvedEndDateTime: end }) =>
      start <= now && (!end || now <= end),
  );
  if (!current) return unavailable('this account has no invoiced spending limit in force');
  const { adjustedSpendingLimitMicros: limitMicros, amountServedMicros } = current;
  if (limitMicros === undefined) return unavailable("this account's invoiced budget is unlimited");
  return { kind: 'spending_room', micros: limitMicros - amountServedMicros };
}
