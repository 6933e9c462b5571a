import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller, scopeOf, type WithAccess } from '#libs/identity';
import { dateOf, money, moneySchema, notFound, orThrow } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { bucketsOf, datesOf } from '../analytics/days.rules.js';
import { rowsIn, sumCampaign } from '../analytics/sums.rules.js';
import type { AccountRead } from '../analytics/surveyor.js';
import type { MetricsRow } from '../port/metrics.js';
import { AdTools } from '../tools/ad-tools.js';
import { accountInScope } from '../tools/scope.rules.js';

const LAST_WEEK = { defaultDays: 7, maxDays: 7 };

const figuresSchema = z.object({
  spend: moneySchema,
  conversions: z.number().nullable().describe('Null where the platform counts none.'),
});
const recentSchema = figuresSchema.extend({
  from: z.iso.date(),
  to: z.iso.date(),
  days: z.array(figuresSchema.extend({ date: z.iso.date() })),
});
type Recent = z.infer<typeof recentSchema>;

function recentOf({ account, days }: AccountRead, rows: readonly MetricsRow[]): Recent {
  const isTracked = rows.some(({ conversions }) => conversions !== null);
  const figuresOf = (some: readonly MetricsRow[]): z.infer<typeof figuresSchema> => {
    const { spendMicros, conversions } = sumCampaign(some);
    return {
      spend: money(spendMicros, account.currency),
      conversions: isTracked ? Number((conversions ?? 0).toFixed(2)) : null,
    };
  };
  return {
    ...datesOf(days),
    ...figuresOf(rows),
    days: bucketsOf(days, 'day').map((day) => ({
      date: dateOf(day.first),
      ...figuresOf(rowsIn(rows, day)),
    })),
  };
}

@Controller('v1/accounts/:accountId/campaigns/:campaignId')
export class RecentController {
  constructor(
    private readonly tenants: Tenants<WithAccess>,
    private readonly adTools: AdTools,
  ) {}

  @Get('recent')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: "A campaign's spend and conversions in the last seven whole days",
    response: recentSchema,
  })
  async recent(
    @CurrentCaller() { tenantId, actor }: Caller,
    @IdParam('accountId') accountId: string,
    @IdParam('campaignId') campaignId: string,
  ): Promise<Recent> {
    const state = await this.tenants.read(tenantId);
    const context = { tenantId, state, keyId: '', scope: scopeOf(state, actor) };
    orThrow(accountInScope(context, accountId));
    // The whole account is read, so that all its cards share one cached request to the platform.
    const { reads } = await this.adTools.surveyor.survey({ accountIds: [accountId] }, context, {
      range: LAST_WEEK,
    });
    const read = reads[0] as AccountRead;
    const rows = read.rows.filter((row) => row.campaignId === campaignId);
    const exists = rows.length > 0 || (await read.source.campaigns()).has(campaignId);
    return orThrow(exists ? recentOf(read, rows) : notFound('campaign'));
  }
}
