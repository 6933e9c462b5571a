import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Identity1798900000002 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE logins (
        member_id text COLLATE "C" PRIMARY KEY,
        tenant_id text COLLATE "C" NOT NULL,
        email text COLLATE "C" NOT NULL,
        password_hash text NOT NULL,
        is_founder boolean NOT NULL,
        created_at timestamptz NOT NULL DEFAULT now(),
        UNIQUE (tenant_id, email)
      );
      CREATE INDEX ON logins (email);
      CREATE TABLE tokens (
        hash text COLLATE "C" PRIMARY KEY,
        kind text NOT NULL,
        tenant_id text COLLATE "C" NOT NULL,
        subject_id text COLLATE "C" NOT NULL,
        expires_at_ms bigint
      );
      CREATE INDEX ON tokens (subject_id);
      -- The shape that rate-limiter-flexible expects.
      CREATE TABLE rate_limits (
        key varchar(255) PRIMARY KEY,
        points integer NOT NULL DEFAULT 0,
        expire bigint
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE logins, tokens, rate_limits');
  }
}
