import type { Recheck, SendContext, SendOutcome, ToolContext, WriteTool } from '#libs/gate';
import { codeOf, orThrow, Refusal, RefusalError, type Sentence } from '#libs/kernel';
import { say } from '../port/ad.sentences.js';
import type { AccountClient } from '../port/platform.js';
import { settle } from '../port/settle.js';
import { toSendOutcome, toShownLanding } from '../proposals/landing.js';
import { inArgumentRows, type Plan } from '../proposals/plan.js';
import { clip, SENTENCE_BYTES } from '../proposals/wording.js';
import {
  type AccountOpener,
  type CampaignArgs,
  type OpenCampaign,
  openCampaign,
} from './open-campaign.js';
import { accountInScope } from './scope.rules.js';

const MAX_PLATFORM_WARNINGS = 10;

interface CampaignWrite<Args> extends Pick<
  WriteTool<Args, Plan>,
  'name' | 'title' | 'description' | 'input' | 'price' | 'reverse'
> {
  /** The arguments that name something inside the campaign, which an edit may not change. */
  readonly partArgs: readonly (keyof Args & string)[];
  propose(open: OpenCampaign, args: Args, approved?: Plan): Promise<Recheck<Plan> | Refusal>;
}

/** They quote the platform's text, and must fit in one append. */
function boundedWarnings(plan: Plan, warnings: readonly Sentence[]): Sentence[] {
  const bounded = (text: string): string => clip(inArgumentRows(plan, text), SENTENCE_BYTES);
  const distinct = [...new Map(warnings.map((warning) => [warning.text, warning])).values()];
  const shown = distinct.slice(0, MAX_PLATFORM_WARNINGS).map(({ code, text, values = {} }) => ({
    code,
    text: bounded(text),
    values: Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        typeof value === 'string' ? bounded(value) : value,
      ]),
    ),
  }));
  const count = distinct.length - shown.length;
  return count > 0 ? [...shown, say('more_warnings', { count })] : shown;
}

async function rehearsed(
  client: AccountClient,
  proposal: Recheck<Plan>,
): Promise<Recheck<Plan> | Refusal> {
  const { plan, preview } = proposal;
  const answer = await settle(client.rehearse(plan.change));
  if (answer instanceof Refusal) {
    const { status, code, message, retryAfterSeconds } = answer;
    return new Refusal(status, code, inArgumentRows(plan, message), retryAfterSeconds);
  }
  const added = boundedWarnings(plan, answer);
  const facts = (await client.restsOn?.(plan.change)) ?? [];
  return {
    ...proposal,
    basis: facts.length > 0 ? [proposal.basis, facts] : proposal.basis,
    preview: {
      ...preview,
      warnings: [...preview.warnings, ...added.map(({ text }) => text)],
      warningCodes: [...(preview.warningCodes ?? []), ...added.map(codeOf)],
    },
  };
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
  return toSendOutcome(plan, await client.send(plan.change, context));
}

/** What the tools that change a campaign share: all but the rule that makes the proposal. */
export function campaignWrite<Args extends CampaignArgs>(
  opener: AccountOpener,
  write: CampaignWrite<Args>,
): WriteTool<Args, Plan> {
  const { name, title, description, input, price, reverse } = write;
  const preview = async (
    args: Args,
    context: ToolContext,
    approved?: Plan,
  ): Promise<Recheck<Plan> | Refusal> => {
    const open = await openCampaign(opener, args, context);
    return rehearsed(open.client, orThrow(await write.propose(open, args, approved)));
  };
  return {
    name,
    title,
    description,
    input,
    price,
    reverse,
    tier: 'write',
    access: 'write',
    fixedArgs: ['accountId', 'campaignId', ...write.partArgs],
    preview: (args, context, approved) => settle(preview(args, context, approved)),
    execute: (plan, context) => execute(opener, plan, context),
    async verify(plan, context) {
      const account = orThrow(accountInScope(context, plan.accountId));
      const client = await opener.open(context.tenantId, account);
      const landed = await client.shows(plan.change);
      return landed && toShownLanding(plan, landed);
    },
  };
}
