import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AdConnections1798900000005 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE ad_credentials (
        tenant_id text NOT NULL,
        connection_id text NOT NULL,
        sealed text NOT NULL,
        PRIMARY KEY (tenant_id, connection_id)
      )
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE ad_credentials');
  }
}
