import type { MigrationInterface, QueryRunner } from 'typeorm';

export class EventStore1798900000001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- Ids are compared as bytes, which is much faster than under a language's rules.
      CREATE TABLE events (
        stream text COLLATE "C" NOT NULL,
        revision bigint NOT NULL,
        id uuid NOT NULL,
        type text NOT NULL,
        body text NOT NULL,
        hash text NOT NULL,
        PRIMARY KEY (stream, revision)
      );
      CREATE TABLE stream_heads (
        stream text COLLATE "C" PRIMARY KEY,
        revision bigint NOT NULL,
        previous_revision bigint NOT NULL
      ) WITH (fillfactor = 50);
      CREATE TABLE snapshots (
        stream text COLLATE "C" PRIMARY KEY,
        version text NOT NULL,
        revision bigint NOT NULL,
        hash text NOT NULL,
        state text NOT NULL
      );
      CREATE TABLE checkpoints (
        stream text COLLATE "C" NOT NULL,
        consumer text COLLATE "C" NOT NULL,
        revision bigint NOT NULL,
        hash text NOT NULL,
        due_at_ms bigint,
        error text,
        PRIMARY KEY (stream, consumer)
      ) WITH (fillfactor = 50);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE events, stream_heads, snapshots, checkpoints');
  }
}
