import type { MigrationInterface, QueryRunner } from 'typeorm';

export class SnapshotLines1798900000033 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE snapshots RENAME state TO lines;
      ALTER TABLE snapshots ALTER lines TYPE text[] USING string_to_array(lines, chr(10));
      -- They are packed already.
      ALTER TABLE snapshots ALTER lines SET STORAGE EXTERNAL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE snapshots ALTER lines TYPE text USING array_to_string(lines, chr(10));
      ALTER TABLE snapshots RENAME lines TO state;
    `);
  }
}
