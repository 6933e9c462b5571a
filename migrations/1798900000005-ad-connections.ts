import type { MigrationInterface, QueryRunner } from 'typeorm';

export class AdConnections1798900000005 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE ad_credentials (
        tenant_id text NOT NULL,
        connection_id text NOT NULL,
        fingerprint text,
        holder_id text NOT NULL,
        sealed text,
        review_at_ms bigint,
        PRIMARY KEY (tenant_id, connection_id)
      );
      CREATE INDEX ad_credentials_to_review ON ad_credentials (review_at_ms)
        WHERE review_at_ms IS NOT NULL;
      CREATE TABLE ad_tokens (
        tenant_id text NOT NULL,
        holder_id text NOT NULL,
        slot text NOT NULL,
        sealed text,
        lease_id text,
        leased_until timestamptz,
        PRIMARY KEY (tenant_id, holder_id, slot)
      );
      CREATE TABLE ad_consents (
        state_hash text PRIMARY KEY,
        tenant_id text NOT NULL,
        member_id text NOT NULL,
        platform text NOT NULL,
        sealed text NOT NULL,
        expires_at_ms bigint NOT NULL
      );
      CREATE INDEX ad_consents_by_member ON ad_consents (member_id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE ad_credentials, ad_tokens, ad_consents');
  }
}
