import { Injectable } from '@nestjs/common';
import { Database } from '#libs/database';
import type { LocalTime } from '../judging/spike.rules.js';

export const KEPT_DAYS = 14;
const PACE_DAYS = 7;

/** Micros, by campaign id. */
export type Amounts = Readonly<Record<string, number | undefined>>;

export interface Reading {
  readonly day: number;
  readonly amounts: Amounts;
}

export interface Place {
  readonly tenantId: string;
  readonly accountId: string;
}

/**
 * What earlier checks saw, since the platforms tell neither a past hour's spend nor a past budget
 * in one common way. It only sharpens the judgement, so it stays out of the log.
 */
@Injectable()
export class Readings {
  constructor(private readonly database: Database) {}

  async save(
    { tenantId, accountId }: Place,
    kind: 'spend' | 'budgets',
    { day, hour }: LocalTime,
    amounts: Amounts,
  ): Promise<void> {
    await this.database.query(
      'INSERT INTO watch_readings VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING',
      [tenantId, accountId, kind, day, hour, JSON.stringify(amounts)],
    );
  }

  /** For each recent day, the first reading from a later hour than this, if one came soon after. */
  spendByThisHour({ tenantId, accountId }: Place, { day, hour }: LocalTime): Promise<Reading[]> {
    return this.database.query<Reading>(
      `SELECT DISTINCT ON (day) day, amounts FROM watch_readings
       WHERE tenant_id = $1 AND account_id = $2 AND kind = 'spend'
         AND day >= $3 AND day < $4 AND hour > $5 AND hour <= $5 + 2
       ORDER BY day, hour`,
      [tenantId, accountId, day - PACE_DAYS, day, hour],
    );
  }

  /** One for each day, oldest first. */
  budgets({ tenantId, accountId }: Place): Promise<Reading[]> {
    return this.database.query<Reading>(
      `SELECT DISTINCT ON (day) day, amounts FROM watch_readings
       WHERE tenant_id = $1 AND account_id = $2 AND kind = 'budgets' ORDER BY day, hour`,
      [tenantId, accountId],
    );
  }

  async forgetOld(tenantId: string, today: number): Promise<void> {
    await this.database.query('DELETE FROM watch_readings WHERE tenant_id = $1 AND day < $2', [
      tenantId,
      today - KEPT_DAYS,
    ]);
  }
}
