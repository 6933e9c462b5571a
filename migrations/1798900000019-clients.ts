import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Clients1798900000019 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE approvals ADD lanes text[] COLLATE "C";
      UPDATE approvals SET lanes = ARRAY[lane];
      CREATE INDEX approvals_by_lane ON approvals USING gin (lanes);
      -- The clients that a key was confined to when it was made, or made the file. Null for none.
      ALTER TABLE key_names ADD client_ids text[] COLLATE "C";
      ALTER TABLE report_files ADD client_ids text[];
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE approvals DROP lanes;
      ALTER TABLE key_names DROP client_ids;
      ALTER TABLE report_files DROP client_ids;
    `);
  }
}
