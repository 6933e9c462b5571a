import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Milestones1798900000030 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE milestones (
        stream text COLLATE "C" NOT NULL,
        stretch bigint NOT NULL,
        version text NOT NULL,
        revision bigint NOT NULL,
        hash text NOT NULL,
        latest_ms bigint NOT NULL,
        state text NOT NULL,
        PRIMARY KEY (stream, stretch)
      );
      CREATE INDEX ON milestones (stream, latest_ms, stretch);
      -- Unpacking a large snapshot would take longer than all the rest of a load.
      ALTER TABLE snapshots ALTER state SET STORAGE EXTERNAL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE milestones;
      ALTER TABLE snapshots ALTER state SET STORAGE EXTENDED;
    `);
  }
}
