import type { MigrationInterface, QueryRunner } from 'typeorm';

export class ActivityFilters1798900000032 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- One index for both filters, since every call pays for each.
      CREATE INDEX tool_calls_by_key ON tool_calls (tenant_id, key_id, tool, revision);
      CREATE INDEX tool_calls_by_approval ON tool_calls (tenant_id, approval_id)
        WHERE approval_id IS NOT NULL;
      CREATE INDEX approvals_by_tool ON approvals (tenant_id, tool);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX tool_calls_by_key, tool_calls_by_approval, approvals_by_tool');
  }
}
