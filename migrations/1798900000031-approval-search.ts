import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ApprovalSearch1798900000031 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- Both repeat parts of the approval's JSON, which is too slow to parse for every row of a search.
      ALTER TABLE approvals ADD tool text COLLATE "C", ADD words text COLLATE "C";
      UPDATE approvals SET tool = approval->>'tool', words = concat_ws(' ',
        approval->'args', approval->>'reason',
        (SELECT string_agg(value->>'name', ' ')
         FROM json_array_elements(approval#>'{proposal,preview,subjects}')));
      DROP INDEX approvals_tenant_id_ended_revision_idx;
      CREATE INDEX approvals_ended ON approvals (tenant_id, ended_revision)
        WHERE ended_revision IS NOT NULL;
      CREATE INDEX approvals_landed ON approvals (tenant_id, lane, ended_revision)
        WHERE status = 'succeeded';
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP INDEX approvals_ended, approvals_landed;
      CREATE INDEX ON approvals (tenant_id, ended_revision) WHERE status = 'succeeded';
      ALTER TABLE approvals DROP tool, DROP words;
    `);
  }
}
