import { Body, Controller, Get, Put } from '@nestjs/common';
import { z } from 'zod';
import { Endpoint, IdParam } from '#libs/http';
import { asMember, CurrentCaller, setFeeCap, type WithAccess } from '#libs/identity';
import {
  accept,
  amountSchema,
  Clock,
  positiveAmountSchema,
  toDecimal,
  toMicros,
  utcDayAt,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { LedgerEvent } from './ledger.events.js';
import type { WithLedger } from './ledger.slice.js';
import { Usage } from './usage/usage.js';

const newThresholdSchema = z.strictObject({ threshold: amountSchema });
const thresholdSchema = z.object({ threshold: z.string().describe('In the billing currency.') });
const feeCapSchema = z.strictObject({
  dailyFeeCap: positiveAmountSchema.nullable().describe('In the billing currency. Null for none.'),
});

type Threshold = z.infer<typeof thresholdSchema>;

@Controller('v1')
export class LimitsController {
  constructor(
    private readonly tenants: Tenants<WithLedger & WithAccess>,
    private readonly usage: Usage,
    private readonly clock: Clock,
  ) {}

  @Get('low-balance')
  @Endpoint({ access: 'view', summary: 'The low-balance threshold', response: thresholdSchema })
  async threshold(@CurrentCaller() { tenantId }: Caller): Promise<Threshold> {
    const { lowThresholdMicros } = (await this.tenants.read(tenantId)).ledger;
    return { threshold: toDecimal(lowThresholdMicros, 2) };
  }

  @Put('low-balance')
  @Endpoint({
    access: 'manage_billing',
    summary: 'Set the low-balance threshold',
    response: thresholdSchema,
  })
  async setThreshold(
    @CurrentCaller() caller: Caller,
    @Body({ schema: newThresholdSchema }) { threshold }: Threshold,
  ): Promise<Threshold> {
    const micros = toMicros(threshold);
    const set: LedgerEvent = {
      type: 'LowBalanceThresholdSet',
      data: { thresholdMicros: String(micros) },
    };
    await this.tenants.command(caller, (state) =>
      asMember(state, caller.actor, 'manage_billing', () => accept(set)),
    );
    return { threshold: toDecimal(micros, 2) };
  }

  @Put('keys/:id/fee-cap')
  @Endpoint({
    access: 'own_keys',
    admitsLimited: true,
    summary: "Set or remove a key's daily fee cap",
  })
  async setKeyFeeCap(
    @CurrentCaller() caller: Caller,
    @IdParam() keyId: string,
    @Body({ schema: feeCapSchema }) { dailyFeeCap }: z.infer<typeof feeCapSchema>,
  ): Promise<void> {
    const cap = dailyFeeCap !== null && {
      dailyFeeCapMicros: String(toMicros(dailyFeeCap)),
      spentTodayMicros: String(await this.spentToday(caller.tenantId, keyId)),
    };
    await this.tenants.command(caller, (state) =>
      setFeeCap(state, caller.actor, { keyId, ...cap }),
    );
  }

  private async spentToday(tenantId: string, keyId: string): Promise<bigint> {
    const today = utcDayAt(this.clock.nowMs());
    const totals = await this.usage.totals(tenantId, { first: today, last: today });
    return BigInt(totals.find((total) => total.keyId === keyId)?.micros ?? 0);
  }
}
