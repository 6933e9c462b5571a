import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '#libs/database';
import type { ClientLimit } from '#libs/identity';
import { DAY_MS } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import { ledgerProjection } from '../ledger.projection.js';
import type { WithLedger } from '../ledger.slice.js';
import type { Days } from './days.rules.js';
import type { FeeLine, FundingLine, StatementFacts } from './statement.rules.js';
import { usageProjection } from './usage.projection.js';

const feeLines = (
  sql: Sql,
  tenantId: string,
  { first, last }: Days,
  limit?: ClientLimit,
): Promise<FeeLine[]> =>
  sql.query<FeeLine>(
    `SELECT day, key_id AS "keyId", coalesce(name, '') AS "keyName", tool, calls::float8,
       fee_micros AS micros, client_id AS "clientId"
     FROM usage_days LEFT JOIN usage_keys USING (tenant_id, key_id)
     WHERE tenant_id = $1 AND day BETWEEN $2 AND $3 AND calls > 0
       AND ($4::text[] IS NULL OR client_id = ANY($4))
     ORDER BY day, tool, name, key_id, client_id`,
    [tenantId, first, last, limit],
  );

/** The sum for one day, one tool or one key. With none of them, it is the sum of all. */
export interface FeeTotal {
  readonly day: number | null;
  readonly tool: string | null;
  readonly keyId: string | null;
  readonly keyName: string;
  readonly calls: number;
  readonly micros: string;
}

/** Reads what was spent. No query here grows with the number of calls. */
@Injectable()
export class Usage {
  constructor(
    private readonly tenants: Tenants<WithLedger>,
    private readonly database: Database,
  ) {}

  /** Dearest first. */
  async totals(tenantId: string, { first, last }: Days): Promise<FeeTotal[]> {
    await this.tenants.caughtUp(usageProjection, tenantId);
    return this.database.query<FeeTotal>(
      `SELECT day, tool, sums.key_id AS "keyId", coalesce(name, '') AS "keyName", calls, micros
       FROM (
         SELECT day, tool, key_id, sum(calls)::float8 AS calls, sum(fee_micros) AS micros
         FROM usage_days WHERE tenant_id = $1 AND day BETWEEN $2 AND $3 AND calls > 0
         GROUP BY GROUPING SETS (day, tool, key_id, ())) AS sums
       LEFT JOIN usage_keys ON tenant_id = $1 AND usage_keys.key_id = sums.key_id
       WHERE calls > 0 ORDER BY micros DESC, tool, name, sums.key_id`,
      [tenantId, first, last],
    );
  }

  async firstEntryAtMs(tenantId: string): Promise<number | undefined> {
    await this.tenants.caughtUp(ledgerProjection, tenantId);
    const [entry] = await this.database.query<{ at_ms: number }>(
      'SELECT at_ms::float8 FROM ledger_entries WHERE tenant_id = $1 ORDER BY revision LIMIT 1',
      [tenantId],
    );
    return entry?.at_ms;
  }

  async feesOfClients(tenantId: string, days: Days, ids: readonly string[]): Promise<FeeLine[]> {
    await this.tenants.caughtUp(usageProjection, tenantId);
    return feeLines(this.database, tenantId, days, ids);
  }

  async statementFacts(tenantId: string, days: Days): Promise<StatementFacts> {
    await this.tenants.caughtUp(usageProjection, tenantId);
    await this.tenants.caughtUp(ledgerProjection, tenantId);
    return this.database.transaction(async (sql) => {
      // One snapshot, so that the figures agree while calls go on.
      await sql.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ');
      const funding = await sql.query<FundingLine>(
        `SELECT at_ms::float8 AS "atMs", kind, micros, note FROM ledger_entries
         WHERE tenant_id = $1 AND reservation_id IS NULL AND at_ms < $2 ORDER BY revision`,
        [tenantId, (days.last + 1) * DAY_MS],
      );
      const [sums] = await sql.query<StatementFacts['sums']>(
        `SELECT coalesce(sum(fee_micros) FILTER (WHERE day < $2), 0) AS "feesBefore",
           coalesce(sum(reserved_change_micros) FILTER (WHERE day < $2), 0) AS "reservedBefore",
           coalesce(sum(reserved_change_micros), 0) AS "reservedAfter"
         FROM usage_days WHERE tenant_id = $1 AND day <= $3`,
        [tenantId, days.first, days.last],
      );
      if (!sums) throw new Error('A sum gave no row');
      return { funding, sums, fees: await feeLines(sql, tenantId, days) };
    });
  }
}
