import { randomUUID } from 'node:crypto';
import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { pageOfRows } from '#libs/database';
import { Endpoint, IdParam } from '#libs/http';
import { CurrentCaller } from '#libs/identity';
import {
  currencySchema,
  money,
  type Money,
  moneySchema,
  notFound,
  orThrow,
  type Page,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  positiveAmountSchema,
  toTimestamp,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { StripeGateway } from '../stripe/stripe-gateway.js';
import { Settlements } from './settlements.js';
import { TopUpRows } from './top-up-rows.js';
import { TOP_UP_STATUSES } from './top-up.events.js';
import { payable, startTopUp, TOP_UP_CURRENCY, TOP_UP_LIMITS } from './top-up.rules.js';
import type { TopUpRow } from './top-ups.projection.js';
import type { BillingState } from './top-ups.slice.js';

const newTopUpSchema = z.strictObject({ amount: positiveAmountSchema, currency: currencySchema });
const checkoutSchema = z.object({ id: z.string(), checkoutUrl: z.string() });
const topUpSchema = z
  .object({
    id: z.string(),
    status: z.enum(TOP_UP_STATUSES),
    amount: moneySchema,
    refunded: moneySchema,
    disputed: moneySchema,
    createdAt: z.iso.datetime(),
    paidAt: z.iso.datetime().nullable(),
  })
  .meta({ id: 'TopUp' });
const billingSchema = z.object({
  mode: z
    .enum(['live', 'sandbox', 'operator'])
    .describe('With `operator` there are no top-ups: the operator adds credit.'),
  minimum: moneySchema,
  maximum: moneySchema,
});

type TopUpView = z.infer<typeof topUpSchema>;

const viewOf = (row: TopUpRow): TopUpView => ({
  id: row.id,
  status: row.status,
  amount: money(BigInt(row.micros), TOP_UP_CURRENCY),
  refunded: money(BigInt(row.refunded_micros), TOP_UP_CURRENCY),
  disputed: money(BigInt(row.disputed_micros), TOP_UP_CURRENCY),
  createdAt: toTimestamp(Number(row.started_at_ms)),
  paidAt: row.paid_at_ms === null ? null : toTimestamp(Number(row.paid_at_ms)),
});

@Controller('v1')
export class TopUpsController {
  constructor(
    private readonly tenants: Tenants<BillingState>,
    private readonly stripe: StripeGateway,
    private readonly rows: TopUpRows,
    private readonly settlements: Settlements,
  ) {}

  @Get('billing')
  @Endpoint({ access: 'view', summary: 'How credit is added', response: billingSchema })
  async billing(@CurrentCaller() { tenantId }: Caller): Promise<z.infer<typeof billingSchema>> {
    const { currency } = (await this.tenants.read(tenantId)).ledger;
    const mode = currency === TOP_UP_CURRENCY ? this.stripe.mode : undefined;
    return { mode: mode ?? 'operator', ...TOP_UP_LIMITS };
  }

  @Post('top-ups')
  @Endpoint({
    access: 'manage_billing',
    summary: 'Start a top-up, to be paid at Stripe Checkout',
    response: checkoutSchema,
    status: 201,
  })
  async start(
    @CurrentCaller() caller: Caller,
    @Body({ schema: newTopUpSchema }) amount: Money,
  ): Promise<z.infer<typeof checkoutSchema>> {
    const { tenantId, actor } = caller;
    const topUpId = randomUUID();
    const micros = orThrow(payable(await this.tenants.read(tenantId), amount));
    // Nobody learns the URL unless the top-up is recorded, so nobody can pay one that is not.
    const { sessionId, checkoutUrl } = await this.stripe.createCheckout(tenantId, topUpId, micros);
    await this.tenants.command(caller, (state) =>
      startTopUp(state, actor, { topUpId, sessionId, amount }),
    );
    return { id: topUpId, checkoutUrl };
  }

  @Get('top-ups')
  @Endpoint({ access: 'view', summary: 'Top-ups, newest first', response: pageSchema(topUpSchema) })
  async list(
    @CurrentCaller() { tenantId }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<TopUpView>> {
    return pageOfRows(await this.rows.page(tenantId, page), page, viewOf);
  }

  @Get('top-ups/:id')
  @Endpoint({ access: 'view', summary: 'One top-up', response: topUpSchema })
  async get(@CurrentCaller() { tenantId }: Caller, @IdParam() id: string): Promise<TopUpView> {
    return viewOf(await this.find(tenantId, id));
  }

  @Post('top-ups/:id/check')
  @Endpoint({
    access: 'manage_billing',
    summary: 'Ask Stripe about a top-up now, without waiting for a webhook or a poll',
    response: topUpSchema,
  })
  async check(
    @CurrentCaller() { tenantId, cause }: Caller,
    @IdParam() topUpId: string,
  ): Promise<TopUpView> {
    const { session_id: sessionId } = await this.find(tenantId, topUpId);
    await this.settlements.settle({ tenantId, topUpId, sessionId }, cause);
    return viewOf(await this.find(tenantId, topUpId));
  }

  private async find(tenantId: string, id: string): Promise<TopUpRow> {
    return orThrow((await this.rows.one(tenantId, id)) ?? notFound('top_up'));
  }
}
