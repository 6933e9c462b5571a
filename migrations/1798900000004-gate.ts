import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Gate1798900000004 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE approvals (
        tenant_id text COLLATE "C" NOT NULL,
        id text COLLATE "C" NOT NULL,
        revision bigint NOT NULL,
        key_id text COLLATE "C" NOT NULL,
        lane text COLLATE "C" NOT NULL,
        status text COLLATE "C" NOT NULL,
        ended_revision bigint,
        ended_at_ms bigint,
        approval json NOT NULL,
        PRIMARY KEY (tenant_id, id)
      );
      CREATE INDEX ON approvals (tenant_id, revision);
      CREATE INDEX ON approvals (tenant_id, status, revision);
      CREATE INDEX ON approvals (tenant_id, key_id, revision);
      CREATE INDEX ON approvals (tenant_id, ended_revision) WHERE status = 'succeeded';
      CREATE TABLE tool_calls (
        tenant_id text COLLATE "C" NOT NULL,
        revision bigint NOT NULL,
        id text COLLATE "C" NOT NULL,
        key_id text COLLATE "C" NOT NULL,
        tool text NOT NULL,
        args json,
        started_at_ms bigint NOT NULL,
        status text COLLATE "C" NOT NULL,
        ended_at_ms bigint,
        code text,
        approval_id text COLLATE "C",
        result_digest text,
        result_bytes integer,
        PRIMARY KEY (tenant_id, revision)
      );
      CREATE INDEX ON tool_calls (tenant_id, id) WHERE status = 'running';
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE approvals, tool_calls');
  }
}
