import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ReportFiles1798900000006 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE report_files (
        token_hash text PRIMARY KEY,
        tenant_id text NOT NULL,
        key_id text NOT NULL,
        content bytea NOT NULL,
        expires_at_ms bigint NOT NULL
      );
      CREATE INDEX report_files_by_expiry ON report_files (expires_at_ms);
      CREATE INDEX report_files_by_tenant ON report_files (tenant_id, expires_at_ms);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE report_files');
  }
}
