import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { Controller, Get, Query, StreamableFile } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { stringify } from 'csv-stringify';
import { z } from 'zod';
import { attachment, Endpoint, IdParam } from '#libs/http';
import {
  clientFilterField,
  CurrentCaller,
  exportLimitOf,
  soleLabelOf,
  type WithAccess,
} from '#libs/identity';
import {
  Clock,
  CSV_OPTIONS,
  dateOf,
  fromDigits,
  money,
  moneySchema,
  orThrow,
  type Page,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  Refusal,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import type { WithLedger } from '../ledger.slice.js';
import { daysBetween, daysOfMonth, MAX_DAYS, monthsSince } from './days.rules.js';
import {
  CLIENT_STATEMENT_COLUMNS,
  clientStatementRows,
  STATEMENT_COLUMNS,
  statementRows,
} from './statement.rules.js';
import { type FeeTotal, Usage } from './usage.js';

const MONTH = /^2\d{3}-(0[1-9]|1[0-2])$/;
const NO_STATEMENT = new Refusal(
  404,
  'statement_not_found',
  'There is no such statement. Name a month that has begun, as YYYY-MM.',
);

const dateSchema = z.iso.date('must be a date such as 2027-01-31').optional();
const rangeSchema = z.strictObject({
  from: dateSchema.describe('The first UTC day.'),
  days: z
    .preprocess(fromDigits, z.int().min(1).max(MAX_DAYS).optional())
    .describe('In place of `from`, how many days. By default 30.'),
  to: dateSchema.describe('The last UTC day. By default today.'),
});

const spentSchema = z.object({ calls: z.int(), fees: moneySchema });
const usageSchema = spentSchema.extend({
  from: z.iso.date(),
  to: z.iso.date(),
  byDay: z.array(spentSchema.extend({ day: z.iso.date() })).describe('Every day, oldest first.'),
  byTool: z.array(spentSchema.extend({ tool: z.string() })).describe('Dearest first.'),
  byKey: z.array(spentSchema.extend({ keyId: z.string(), keyName: z.string() })),
});

const statementQuerySchema = z.strictObject({ clientId: clientFilterField });
const statementSchema = z.object({ month: z.string().describe('As YYYY-MM.') });

@Controller('v1')
export class UsageController {
  constructor(
    private readonly tenants: Tenants<WithLedger & WithAccess>,
    private readonly usage: Usage,
    private readonly clock: Clock,
  ) {}

  @Get('usage')
  @Endpoint({ access: 'view', summary: 'Fees by day, tool and key', response: usageSchema })
  async summary(
    @CurrentCaller() { tenantId }: Caller,
    @Query({ schema: rangeSchema }) range: z.infer<typeof rangeSchema>,
  ): Promise<z.infer<typeof usageSchema>> {
    const days = orThrow(daysBetween(range, this.clock.nowMs()));
    const { currency } = (await this.tenants.read(tenantId)).ledger;
    const totals = await this.usage.totals(tenantId, days);
    const spent = (total?: FeeTotal): z.infer<typeof spentSchema> => ({
      calls: total?.calls ?? 0,
      fees: money(BigInt(total?.micros ?? 0), currency),
    });
    const totalsByDay = new Map(totals.map((total) => [total.day, total]));
    return {
      from: dateOf(days.first),
      to: dateOf(days.last),
      ...spent(totals.find(({ day, tool, keyId }) => (day ?? tool ?? keyId) === null)),
      byDay: Array.from({ length: days.last - days.first + 1 }, (_, index) => ({
        day: dateOf(days.first + index),
        ...spent(totalsByDay.get(days.first + index)),
      })),
      byTool: totals.flatMap((total) => (total.tool ? { tool: total.tool, ...spent(total) } : [])),
      byKey: totals.flatMap((total) => {
        const { keyId, keyName } = total;
        return keyId ? { keyId, keyName, ...spent(total) } : [];
      }),
    };
  }

  @Get('statements')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'The months that have a statement, newest first',
    response: pageSchema(statementSchema),
  })
  async months(
    @CurrentCaller() { tenantId }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<z.infer<typeof statementSchema>>> {
    const nowMs = this.clock.nowMs();
    const months = monthsSince((await this.usage.firstEntryAtMs(tenantId)) ?? nowMs, nowMs);
    return pageOf(
      months.map((month) => ({ month })),
      page,
    );
  }

  @Get('statements/:month')
  @ApiResponse({ status: 200, content: { 'text/csv': { schema: { type: 'string' } } } })
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'The statement of a month, YYYY-MM, as CSV',
    status: 200,
  })
  async statement(
    @CurrentCaller() { tenantId, actor }: Caller,
    @IdParam('month') month: string,
    @Query({ schema: statementQuerySchema }) { clientId }: z.infer<typeof statementQuerySchema>,
  ): Promise<StreamableFile> {
    const days = orThrow(
      (MONTH.test(month) && daysOfMonth(month, this.clock.nowMs())) || NO_STATEMENT,
    );
    const state = await this.tenants.read(tenantId);
    const limit = orThrow(exportLimitOf(state, actor, clientId));
    const setting = [days, state.ledger.currency, state.access.clients.labels] as const;
    const rows = limit
      ? clientStatementRows(await this.usage.feesOfClients(tenantId, days, limit), ...setting)
      : statementRows(await this.usage.statementFacts(tenantId, days), ...setting);
    const columns = limit ? CLIENT_STATEMENT_COLUMNS : STATEMENT_COLUMNS;
    const csv = stringify({ ...CSV_OPTIONS, header: true, columns });
    // In one piece, since a write to the socket for each row costs more than making the row.
    return new StreamableFile(await buffer(Readable.from(rows).pipe(csv)), {
      type: 'text/csv; charset=utf-8',
      disposition: attachment(`statement-${month}`, 'csv', soleLabelOf(state, limit)),
    });
  }
}
