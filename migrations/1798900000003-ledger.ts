import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Ledger1798900000003 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE ledger_entries (
        tenant_id text COLLATE "C" NOT NULL,
        revision bigint NOT NULL,
        at_ms bigint NOT NULL,
        kind text NOT NULL,
        micros bigint NOT NULL CHECK (micros > 0),
        reservation_id text COLLATE "C",
        note text,
        PRIMARY KEY (tenant_id, revision)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE ledger_entries');
  }
}
