import { z } from 'zod';
import type { ReadTool, ToolContext } from '#libs/gate';
import { orThrow, pageFields, Refusal } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import { type Campaign, STATUSES } from '../port/campaign.js';
import { settle } from '../port/settle.js';
import { accountIdField, clientField } from './fields.js';
import type { AccountOpener } from './open-campaign.js';
import { countThatFits } from './page-size.js';
import { accountInScope, accountsInScope, forClient } from './scope.rules.js';
import { campaignView } from './views.js';

// Each account costs a request against the platform's daily quota, so a page reads only so many.
export const ACCOUNTS_PER_BATCH = 25;
// A cursor is the batch's number times this, plus a place among the batch's campaigns.
const CURSORS_PER_BATCH = 1e9;

const input = z.strictObject({
  accountId: accountIdField
    .optional()
    .describe('An id from list_accounts. Without it, every account is read.'),
  client: clientField,
  status: z
    .enum(STATUSES)
    .optional()
    .describe('Only this status. Removed campaigns are listed only when asked for.'),
  search: z.string().max(200).optional().describe('Only names that contain this, in any case.'),
  ...pageFields,
});

type Args = z.infer<typeof input>;
type Filter = Pick<Args, 'status' | 'search'>;

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

const matches = (campaign: Campaign, { status, search = '' }: Filter): boolean =>
  (!status || campaign.status === status) && fold(campaign.name).includes(fold(search.trim()));

interface Batch {
  /** Active campaigns first, and otherwise in the order of the accounts. */
  readonly found: readonly { readonly account: AdAccount; readonly campaign: Campaign }[];
  readonly failures: readonly Failure[];
}

interface Failure {
  readonly account: AdAccount;
  readonly refusal: Refusal;
}

export const failureView = ({
  account,
  refusal,
}: Failure): Record<'accountId' | 'name' | 'code' | 'message', string> => ({
  accountId: account.id,
  name: account.name,
  code: refusal.code,
  message: refusal.message,
});

export async function readBatch(
  opener: AccountOpener,
  accounts: readonly AdAccount[],
  args: Filter,
  tenantId: string,
): Promise<Batch> {
  const read = async (account: AdAccount): Promise<Campaign[]> => {
    const client = await opener.open(tenantId, account);
    const campaigns = await client.listCampaigns({ includeRemoved: args.status === 'removed' });
    return campaigns.filter((campaign) => matches(campaign, args));
  };
  const outcomes = await Promise.all(
    accounts.map(async (account) => ({ account, outcome: await settle(read(account)) })),
  );
  const rank = ({ status }: Campaign): number => STATUSES.indexOf(status);
  return {
    found: outcomes
      .flatMap(({ account, outcome }) =>
        outcome instanceof Refusal ? [] : outcome.map((campaign) => ({ account, campaign })),
      )
      .sort((left, right) => rank(left.campaign) - rank(right.campaign)),
    failures: outcomes.flatMap(({ account, outcome }) =>
      outcome instanceof Refusal ? { account, refusal: outcome } : [],
    ),
  };
}

/** With nothing read there is nothing to charge for, but the later accounts must stay in reach. */
function nothingRead(refusal: Refusal, nextBatch: string | null): Refusal {
  if (nextBatch === null) return refusal;
  const { status, code, message, retryAfterSeconds } = refusal;
  const onward = `No account of this page could be read. For the next ones, pass the cursor "${nextBatch}".`;
  return new Refusal(status, code, `${message} ${onward}`, retryAfterSeconds);
}

async function readPage(opener: AccountOpener, args: Args, context: ToolContext): Promise<object> {
  const { accountId, limit } = args;
  const scoped = orThrow(forClient(context, args.client));
  const all = accountId ? [orThrow(accountInScope(scoped, accountId))] : accountsInScope(scoped);
  const cursor = Number(args.cursor ?? 0);
  const [batch, start] = [Math.floor(cursor / CURSORS_PER_BATCH), cursor % CURSORS_PER_BATCH];
  const first = batch * ACCOUNTS_PER_BATCH;
  const accounts = all.slice(first, first + ACCOUNTS_PER_BATCH);
  const last = first + accounts.length;
  const nextBatch = last < all.length ? String((batch + 1) * CURSORS_PER_BATCH) : null;

  const { found, failures } = await readBatch(opener, accounts, args, context.tenantId);
  if (failures[0] && failures.length === accounts.length) {
    return nothingRead(failures[0].refusal, nextBatch);
  }
  const frame = {
    failedAccounts: failures.map(failureView),
    note:
      accounts.length > 0 && accounts.length < all.length
        ? `This page covers accounts ${first + 1} to ${last} of ${all.length}. Follow nextCursor even if it is empty, or give an accountId.`
        : undefined,
  };
  const views = found
    .slice(start, start + limit)
    .map(({ account, campaign }) => campaignView(account, campaign));
  const count = countThatFits(views, limit, frame);
  const nextCursor = start + count < found.length ? String(cursor + count) : nextBatch;
  return { items: views.slice(0, count), nextCursor, ...frame };
}

export const listCampaigns = (opener: AccountOpener): ReadTool<Args> => ({
  name: 'list_campaigns',
  title: 'List campaigns',
  description:
    'Campaigns with their status, budget and the changes they accept, read live, active ones ' +
    'first. A null budget may be held by the groups: see get_campaign. An account that could not ' +
    'be read is named in failedAccounts, and its campaigns are missing from the list.',
  tier: 'read',
  access: 'read',
  price: 'read',
  input,
  run: (args, context) => settle(readPage(opener, args, context)),
});
