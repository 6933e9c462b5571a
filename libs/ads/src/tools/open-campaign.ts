import type { ToolContext } from '#libs/gate';
import { orThrow, Refusal, RefusalError } from '#libs/kernel';
import type { AdAccount } from '../port/account.js';
import type { Group } from '../port/campaign.js';
import type { AccountClient } from '../port/platform.js';
import type { Live } from '../proposals/proposal.js';
import { accountInScope } from './scope.rules.js';

export interface AccountOpener {
  open(tenantId: string, account: AdAccount): Promise<AccountClient>;
}

export type CampaignArgs = { readonly accountId: string; readonly campaignId: string };

export type OpenCampaign = Omit<Live, 'groups'> & { readonly client: AccountClient };

const NO_SUCH_CAMPAIGN = new Refusal(
  404,
  'campaign_not_found',
  'campaignId: this account has no such campaign. Call list_campaigns for the ids.',
);

export async function openCampaign(
  opener: AccountOpener,
  { accountId, campaignId }: CampaignArgs,
  context: ToolContext,
): Promise<OpenCampaign> {
  const account = orThrow(accountInScope(context, accountId));
  const client = await opener.open(context.tenantId, account);
  const campaign = await client.findCampaign(campaignId);
  if (!campaign) throw new RefusalError(NO_SUCH_CAMPAIGN);
  return { account, campaign, client };
}

/** Spares the platform's quota where a write names no group and no group holds a budget. */
export const groupsFor = async (
  { client, campaign }: OpenCampaign,
  namesGroup: boolean,
): Promise<Group[]> => (namesGroup || !campaign.budget ? client.listGroups(campaign.id) : []);
