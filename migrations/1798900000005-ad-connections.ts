import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AdConnections1798900000005 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE ad_credentials (
        tenant_id text NOT NULL,
        connection_id text NOT NULL,
        sealed text NOT NULL,
        PRIMARY KEY (tenant_id, connection_id)
      );
      CREATE TABLE ad_tokens (
        tenant_id text NOT NULL,
        connection_id text NOT NULL,
        slot text NOT NULL,
        sealed text,
        leased_until timestamptz,
        PRIMARY KEY (tenant_id, connection_id, slot)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE ad_credentials, ad_tokens');
  }
}
