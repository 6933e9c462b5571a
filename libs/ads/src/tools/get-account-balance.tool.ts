import { z } from 'zod';
import type { ReadTool, ToolContext } from '#libs/gate';
import { money, orThrow } from '#libs/kernel';
import { settle } from '../port/settle.js';
import { accountIdField } from './fields.js';
import type { AccountOpener } from './open-campaign.js';
import { accountInScope } from './scope.rules.js';

const MEANINGS = {
  balance: 'Money on the account. A negative amount is a debt.',
  spending_room: 'What is left of an invoiced spending limit. It is not cash.',
};

const input = z.strictObject({ accountId: accountIdField });

type Args = z.infer<typeof input>;

async function read(opener: AccountOpener, args: Args, context: ToolContext): Promise<object> {
  const account = orThrow(accountInScope(context, args.accountId));
  const { id: accountId, name, sandbox, currency } = account;
  const funds = await (await opener.open(context.tenantId, account)).readFunds();
  const found =
    funds.kind === 'unavailable'
      ? { funds: null, reason: funds.reason }
      : { funds: money(funds.micros, currency), meaning: MEANINGS[funds.kind] };
  return { accountId, name, sandbox, kind: funds.kind, ...found };
}

export const getAccountBalance = (opener: AccountOpener): ReadTool<Args> => ({
  name: 'get_account_balance',
  title: "Get an ad account's funds",
  description:
    'The funds of one ad account on its platform. Where the platform reports none, funds is null ' +
    'and reason says why: that does not mean zero. For the prepaid balance of tool calls, use get_balance.',
  tier: 'read',
  access: 'read',
  price: 'read',
  input,
  run: (args, context) => settle(read(opener, args, context)),
});
