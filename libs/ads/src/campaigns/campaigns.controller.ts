import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import { z } from 'zod';
import { approvalSchema, WriteAsMember } from '#libs/gate';
import { Endpoint } from '#libs/http';
import { clientFilterField, CurrentCaller, filteredLimitOf, type WithAccess } from '#libs/identity';
import { moneySchema, pageFields, Refusal } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { Connections } from '../connections/connections.js';
import { PERIODS, STATUSES } from '../port/campaign.js';
import { whyRestricted } from '../proposals/checks.js';
import { campaignFields } from '../tools/fields.js';
import { ACCOUNTS_PER_BATCH, failureView, readBatch } from '../tools/list-campaigns.tool.js';
import type { CampaignArgs } from '../tools/open-campaign.js';
import { accountsInScope } from '../tools/scope.rules.js';
import { budgetView } from '../tools/views.js';

const MAX_PAUSED_AT_ONCE = 100;
// Within every platform's limit on one account's parallel requests.
const PREVIEWS_AT_ONCE = 4;

const querySchema = z.strictObject({
  status: z.enum(STATUSES).optional(),
  clientId: clientFilterField,
  cursor: pageFields.cursor,
});
const campaignsSchema = z.object({
  items: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      status: z.enum(STATUSES),
      accountId: z.string(),
      accountName: z.string(),
      platform: z.string(),
      budget: z.object({ ...moneySchema.shape, period: z.enum(PERIODS) }).nullable(),
      canPause: z.boolean(),
    }),
  ),
  failedAccounts: z.array(
    z.object({ accountId: z.string(), name: z.string(), code: z.string(), message: z.string() }),
  ),
  nextCursor: z.string().nullable().describe(`A page covers ${ACCOUNTS_PER_BATCH} accounts.`),
});

const pauseSchema = z.strictObject({
  campaigns: z.array(z.strictObject(campaignFields)).min(1).max(MAX_PAUSED_AT_ONCE),
});
const pausedSchema = z.object({
  items: z.array(
    z.object({
      accountId: z.string(),
      campaignId: z.string(),
      approval: approvalSchema.optional().describe('Already approved. Follow it for the outcome.'),
      problem: z
        .object({ code: z.string(), detail: z.string() })
        .optional()
        .describe('Why nothing will be sent.'),
    }),
  ),
});
type Paused = z.infer<typeof pausedSchema>;

/** What a person needs in order to stop the spending. It is free, and works during a freeze. */
@Controller('v1/campaigns')
export class CampaignsController {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly connections: Connections,
    private readonly commands: CommandBus,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'List campaigns across accounts, read live',
    response: campaignsSchema,
  })
  async list(
    @CurrentCaller() { tenantId, actor }: Caller,
    @Query({ schema: querySchema }) { status, clientId, cursor }: z.infer<typeof querySchema>,
  ): Promise<z.infer<typeof campaignsSchema>> {
    const state = await this.tenants.read(tenantId);
    const scope = { clientIds: filteredLimitOf(state, actor, clientId) };
    const all = accountsInScope({ state, scope });
    const first = Number(cursor ?? 0);
    const end = first + ACCOUNTS_PER_BATCH;
    const { found, failures } = await readBatch(
      this.connections,
      all.slice(first, end),
      { status },
      tenantId,
    );
    return {
      items: found.map(({ account, campaign }) => ({
        id: campaign.id,
        name: campaign.name,
        status: campaign.status,
        accountId: account.id,
        accountName: account.name,
        platform: account.platform,
        budget: budgetView(campaign.budget, account.currency),
        canPause: campaign.status !== 'paused' && !whyRestricted(campaign, 'pause'),
      })),
      failedAccounts: failures.map(failureView),
      nextCursor: end < all.length ? String(end) : null,
    };
  }

  @Post('pause')
  @Endpoint({
    access: 'decide',
    admitsLimited: true,
    summary: 'Pause campaigns yourself, each as its own approval',
    response: pausedSchema,
  })
  async pause(
    @CurrentCaller() caller: Caller,
    @Body({ schema: pauseSchema }) { campaigns }: z.infer<typeof pauseSchema>,
  ): Promise<Paused> {
    const pauseOne = async (ids: CampaignArgs): Promise<Paused['items'][number]> => {
      const args = { ...ids, action: 'pause', reason: 'A member paused it.' };
      const outcome = await this.commands.execute(
        new WriteAsMember(caller, 'manage_campaign', args),
      );
      return outcome instanceof Refusal
        ? { ...ids, problem: { code: outcome.code, detail: outcome.message } }
        : { ...ids, approval: outcome };
    };
    const inTurn = pLimit(PREVIEWS_AT_ONCE);
    return { items: await Promise.all(campaigns.map((ids) => inTurn(pauseOne, ids))) };
  }
}
