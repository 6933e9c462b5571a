import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ClientFees1798900000020 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE usage_days ADD client_id text COLLATE "C" NOT NULL DEFAULT '',
        DROP CONSTRAINT usage_days_pkey, ADD PRIMARY KEY (tenant_id, day, key_id, tool, client_id);
      ALTER TABLE usage_open_fees ADD client_id text NOT NULL DEFAULT '';
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      WITH parts AS (DELETE FROM usage_days WHERE client_id <> '' RETURNING *)
      INSERT INTO usage_days AS whole
        SELECT tenant_id, day, key_id, tool, sum(calls), sum(fee_micros), sum(reserved_change_micros)
        FROM parts GROUP BY tenant_id, day, key_id, tool
      ON CONFLICT (tenant_id, day, key_id, tool, client_id) DO UPDATE SET
        calls = whole.calls + excluded.calls,
        fee_micros = whole.fee_micros + excluded.fee_micros,
        reserved_change_micros = whole.reserved_change_micros + excluded.reserved_change_micros;
      ALTER TABLE usage_days DROP client_id, ADD PRIMARY KEY (tenant_id, day, key_id, tool);
      ALTER TABLE usage_open_fees DROP client_id;
    `);
  }
}
