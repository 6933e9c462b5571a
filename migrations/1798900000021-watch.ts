import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Watch1798900000021 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE watch_readings (
        tenant_id text COLLATE "C" NOT NULL,
        account_id text COLLATE "C" NOT NULL,
        kind text COLLATE "C" NOT NULL,
        -- Both are in the account's time zone. Days count from 1970-01-01.
        day integer NOT NULL,
        hour integer NOT NULL,
        amounts json NOT NULL,
        PRIMARY KEY (tenant_id, account_id, kind, day, hour)
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE watch_readings');
  }
}
