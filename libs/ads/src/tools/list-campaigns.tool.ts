import { z } from 'zod';
import type { ReadTool, ToolContext } from '#libs/gate';
import { orThrow, pageFields, pageOf, Refusal, RefusalError } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import { type Campaign, STATUSES } from '../port/campaign.js';
import { settle } from '../port/settle.js';
import { accountIdField } from './fields.js';
import type { AccountOpener } from './open-campaign.js';
import { accountInScope, accountsInScope } from './scope.rules.js';
import { campaignView } from './views.js';

// Each account costs a request against the platform's daily quota, and all are read at once.
const MAX_ACCOUNTS_AT_ONCE = 50;

const input = z.strictObject({
  accountId: accountIdField
    .optional()
    .describe('An id from list_accounts. Without it, every account is read.'),
  status: z
    .enum(STATUSES)
    .optional()
    .describe('Only this status. Removed campaigns are listed only when asked for.'),
  search: z.string().max(200).optional().describe('Only names that contain this, in any case.'),
  ...pageFields,
});

type Args = z.infer<typeof input>;

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

const matches = (campaign: Campaign, { status, search = '' }: Args): boolean =>
  (!status || campaign.status === status) && fold(campaign.name).includes(fold(search.trim()));

function accountsToRead({ accountId }: Args, context: ToolContext): AdAccount[] {
  if (accountId) return [orThrow(accountInScope(context, accountId))];
  const accounts = accountsInScope(context);
  if (accounts.length <= MAX_ACCOUNTS_AT_ONCE) return accounts;
  throw new RefusalError(
    new Refusal(
      422,
      'too_many_accounts',
      `accountId: is required when a key reaches more than ${MAX_ACCOUNTS_AT_ONCE} accounts. Call list_accounts for the ids.`,
    ),
  );
}

async function readAll(opener: AccountOpener, args: Args, context: ToolContext): Promise<object> {
  const read = async (account: AdAccount): Promise<object[]> => {
    const client = await opener.open(context.tenantId, account);
    const campaigns = await client.listCampaigns({ includeRemoved: args.status === 'removed' });
    return campaigns
      .filter((campaign) => matches(campaign, args))
      .map((campaign) => campaignView(account, campaign));
  };
  const outcomes = await Promise.all(
    accountsToRead(args, context).map(async (account) => ({
      account,
      found: await settle(read(account)),
    })),
  );
  const failedAccounts = outcomes.flatMap(({ account, found }) =>
    found instanceof Refusal
      ? [{ accountId: account.id, name: account.name, code: found.code, message: found.message }]
      : [],
  );
  // With nothing read there is nothing to charge for.
  if (failedAccounts.length === outcomes.length) orThrow(outcomes[0]?.found);
  const campaigns = outcomes.flatMap(({ found }) => (found instanceof Refusal ? [] : found));
  return { ...pageOf(campaigns, args), failedAccounts };
}

export const listCampaigns = (opener: AccountOpener): ReadTool<Args> => ({
  name: 'list_campaigns',
  title: 'List campaigns',
  description:
    'Campaigns with their status and budget, read live. An account that could not be read is ' +
    'named in failedAccounts, and its campaigns are missing from the list.',
  tier: 'read',
  access: 'read',
  price: 'read',
  input,
  run: (args, context) => settle(readAll(opener, args, context)),
});
