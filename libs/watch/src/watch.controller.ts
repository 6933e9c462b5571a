import { Body, Controller, Get, Post, Put } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, idSchema } from '#libs/http';
import { CurrentCaller } from '#libs/identity';
import { amountSchema, Clock, currencySchema, MAX_CURRENCIES } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { WatchSettings } from './watch.events.js';
import { requestCheck, setWatch } from './watch.rules.js';
import { DEFAULT_SETTINGS, type WithWatch } from './watch.slice.js';
import { watchSchema, type WatchView, watchView } from './watch.view.js';

const settingsSchema = z.strictObject({
  enabled: z.boolean(),
  clientIds: z
    .array(idSchema)
    .min(1, 'must name a client, or be null for every account')
    .max(1_000)
    .nullable()
    .default(null)
    .describe('Null for every account.'),
  spikeMultiple: z
    .number()
    .min(1.5)
    .max(20)
    .default(DEFAULT_SETTINGS.spikeMultiple)
    .describe('How many times its usual a campaign must have spent.'),
  fundsDays: z
    .int()
    .min(0)
    .max(30)
    .default(DEFAULT_SETTINGS.fundsDays)
    .describe('Funds are low when they last fewer days. With 0 they are not watched.'),
  minimums: z
    .array(z.strictObject({ currency: currencySchema, amount: amountSchema }))
    .max(MAX_CURRENCIES)
    .refine(
      (all) => new Set(all.map(({ currency }) => currency)).size === all.length,
      'must name each currency only once',
    )
    .default([])
    .describe('The least overspend that is announced. By default, about 20 US dollars.'),
});

@Controller('v1/watch')
export class WatchController {
  constructor(
    private readonly tenants: Tenants<WithWatch>,
    private readonly clock: Clock,
  ) {}

  @Get()
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: "The night watch's settings, last check and findings",
    response: watchSchema,
  })
  async show(@CurrentCaller() { tenantId, actor }: Caller): Promise<WatchView> {
    return watchView(await this.tenants.read(tenantId), actor, this.clock.nowMs());
  }

  @Put()
  @Endpoint({
    access: 'manage_policy',
    summary: "Replace the night watch's settings. If it is on, a change starts a check",
    response: watchSchema,
  })
  async set(
    @CurrentCaller() caller: Caller,
    @Body({ schema: settingsSchema }) settings: WatchSettings,
  ): Promise<WatchView> {
    await this.tenants.command(caller, (state) => setWatch(state, caller.actor, settings));
    return this.show(caller);
  }

  @Post('checks')
  @Endpoint({
    access: 'manage_policy',
    summary: 'Start a check now. It is done when isChecking turns false',
    response: watchSchema,
    status: 202,
  })
  async check(@CurrentCaller() caller: Caller): Promise<WatchView> {
    await this.tenants.command(caller, (state, nowMs) => requestCheck(state, caller.actor, nowMs));
    return this.show(caller);
  }
}
