import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import { Database, newestFirst, pageOfRows } from '#libs/database';
import { Endpoint } from '#libs/http';
import { CurrentCaller } from '#libs/identity';
import {
  money,
  moneySchema,
  type Page,
  pageFields,
  pageOf,
  type PageRequest,
  pageRequestSchema,
  pageSchema,
  toTimestamp,
} from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { type Posting, POSTING_KINDS } from './ledger.events.js';
import { ledgerProjection } from './ledger.projection.js';
import { type Balance, balanceOf } from './ledger.rules.js';
import { ACCOUNTS, MOVES, type WithLedger } from './ledger.slice.js';
import { PRICE_CLASSES, priceMicros } from './prices.rules.js';

const balanceSchema = z.object({ available: moneySchema, reserved: moneySchema });
const priceSchema = z.object({ class: z.enum(PRICE_CLASSES), price: moneySchema });
const entrySchema = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  kind: z.enum(POSTING_KINDS),
  from: z.enum(ACCOUNTS),
  to: z.enum(ACCOUNTS),
  amount: moneySchema,
  callId: z.string().nullable(),
  note: z.string().nullable(),
});

const entriesRequestSchema = z.object({
  ...pageFields,
  account: z
    .enum(['funding', 'revenue'])
    .optional()
    .describe('`funding` keeps credits and reversals, and `revenue` the fees that were charged.'),
});
const TOUCHES = { funding: 'reservation_id IS NULL', revenue: "kind = 'capture'" };

interface EntryRow {
  revision: string;
  at_ms: string;
  kind: Posting['kind'];
  micros: string;
  reservation_id: string | null;
  note: string | null;
}

@Controller('v1')
export class LedgerController {
  constructor(
    private readonly tenants: Tenants<WithLedger>,
    private readonly database: Database,
  ) {}

  @Get('balance')
  @Endpoint({ access: 'view', summary: 'The prepaid balance', response: balanceSchema })
  async balance(@CurrentCaller() { tenantId }: Caller): Promise<Balance> {
    return balanceOf((await this.tenants.read(tenantId)).ledger);
  }

  @Get('prices')
  @Endpoint({
    access: 'view',
    admitsLimited: true,
    summary: 'The price of a call',
    response: pageSchema(priceSchema),
  })
  async prices(
    @CurrentCaller() { tenantId }: Caller,
    @Query({ schema: pageRequestSchema }) page: PageRequest,
  ): Promise<Page<z.infer<typeof priceSchema>>> {
    const { currency } = (await this.tenants.read(tenantId)).ledger;
    const prices = PRICE_CLASSES.map((name) => ({
      class: name,
      price: money(priceMicros(currency, name), currency),
    }));
    return pageOf(prices, page);
  }

  @Get('ledger')
  @Endpoint({
    access: 'view',
    summary: 'Ledger entries, newest first',
    response: pageSchema(entrySchema),
  })
  async entries(
    @CurrentCaller() { tenantId }: Caller,
    @Query({ schema: entriesRequestSchema }) page: z.infer<typeof entriesRequestSchema>,
  ): Promise<Page<z.infer<typeof entrySchema>>> {
    const { currency } = (await this.tenants.read(tenantId)).ledger;
    await this.tenants.caughtUp(ledgerProjection, tenantId);
    const rows = await this.database.query<EntryRow>(
      `SELECT * FROM ledger_entries WHERE tenant_id = $1 AND revision < $2
         AND ${page.account ? TOUCHES[page.account] : 'TRUE'}
       ORDER BY revision DESC LIMIT $3`,
      [tenantId, ...newestFirst(page)],
    );
    return pageOfRows(rows, page, (row) => ({
      id: row.revision,
      at: toTimestamp(Number(row.at_ms)),
      kind: row.kind,
      ...MOVES[row.kind],
      amount: money(BigInt(row.micros), currency),
      callId: row.reservation_id,
      note: row.note,
    }));
  }
}
