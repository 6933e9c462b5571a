import { DataSource, type MigrationInterface } from 'typeorm';

const MIGRATION_LOCK = "hashtextextended('migrations', 0)";

/** Nodes that start together take turns, so each migration runs once. */
export async function migrate(
  url: string,
  migrations: (new () => MigrationInterface)[],
): Promise<void> {
  const source = new DataSource({ type: 'postgres', url, migrations, connectTimeoutMS: 10_000 });
  await source.initialize();
  try {
    // The lock ends with its connection, which `destroy` closes.
    await source.createQueryRunner().query(`SELECT pg_advisory_lock(${MIGRATION_LOCK})`);
    await source.runMigrations({ transaction: 'each' });
  } finally {
    await source.destroy();
  }
}
