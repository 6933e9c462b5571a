import type { Proposal, SendContext, SendOutcome, ToolContext, WriteTool } from '#libs/gate';
import { orThrow, Refusal, RefusalError } from '#libs/kernel';
import type { AccountClient } from '../port/platform.js';
import { settle } from '../port/settle.js';
import type { Plan } from '../proposals/proposal.js';
import {
  type AccountOpener,
  type CampaignArgs,
  type OpenCampaign,
  openCampaign,
} from './open-campaign.js';
import { accountInScope } from './scope.rules.js';

interface CampaignWrite<Args> extends Pick<
  WriteTool<Args>,
  'name' | 'title' | 'description' | 'input'
> {
  propose(live: OpenCampaign, args: Args): Promise<Proposal<Plan> | Refusal>;
}

async function execute(
  opener: AccountOpener,
  plan: Plan,
  context: SendContext,
): Promise<SendOutcome> {
  const account = accountInScope(context, plan.accountId);
  if (account instanceof Refusal) return { outcome: 'failed', message: account.message };
  let client: AccountClient;
  try {
    client = await opener.open(context.tenantId, account);
  } catch (error) {
    // Left to escape, this would count as `unknown`, though nothing has been sent.
    const cause =
      error instanceof RefusalError ? error.message : 'its credentials could not be read.';
    return { outcome: 'retry', message: `Nothing was sent to the account: ${cause}` };
  }
  const sent = await client.send(plan.change, context);
  return sent.outcome === 'applied' ? { outcome: 'applied', details: sent.landed } : sent;
}

/** What the tools that change a campaign share: all but the rule that makes the proposal. */
export function campaignWrite<Args extends CampaignArgs>(
  opener: AccountOpener,
  write: CampaignWrite<Args>,
): WriteTool<Args, Plan> {
  const { name, title, description, input } = write;
  const preview = async (args: Args, context: ToolContext): Promise<Proposal<Plan>> => {
    const live = await openCampaign(opener, args, context);
    const proposal = orThrow(await write.propose(live, args));
    await live.client.rehearse(proposal.plan.change);
    return proposal;
  };
  return {
    name,
    title,
    description,
    input,
    tier: 'write',
    access: 'write',
    price: 'write',
    fixedArgs: ['accountId', 'campaignId'],
    preview: (args, context) => settle(preview(args, context)),
    execute: (plan, context) => execute(opener, plan, context),
    async verify({ accountId, change }, context) {
      const client = await opener.open(
        context.tenantId,
        orThrow(accountInScope(context, accountId)),
      );
      const landed = await client.shows(change);
      return landed && { details: landed };
    },
  };
}
