import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { startEmbeddedPostgres } from '../../dist/libs/embedded-postgres/src/index.js';
import { startChild } from './child.mjs';

const LOG_LINES_SHOWN = 25;

export async function query(databaseUrl, sql, values) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

/** Runs `benchmark` with one PostgreSQL for all its sides, and then removes every trace. */
export async function withTestbed(benchmark) {
  const folder = await mkdtemp(join(tmpdir(), 'countersign-bench-'));
  const cleanups = [() => rm(folder, { recursive: true, force: true })];
  const defer = (cleanup) => cleanups.push(cleanup);
  try {
    const postgres = await startEmbeddedPostgres({
      dataDir: folder,
      settings: { max_connections: 200 },
    });
    defer(() => postgres.stop());
    await requireDurableCommits(postgres.url);

    const finished = benchmark({
      folder,
      defer,
      async createDatabase(name) {
        await query(postgres.url, `CREATE DATABASE ${name}`);
        return new URL(`/${name}`, postgres.url).href;
      },
      async start(name, script, options, execArgv) {
        const logFile = join(folder, `${name}.log`);
        const child = await startChild(script, options, { logFile, execArgv });
        defer(() => child.stop());
        return child;
      },
    });
    return await Promise.race([finished, interruption()]);
  } catch (error) {
    await printEndsOfLogs(folder);
    throw error;
  } finally {
    for (const cleanup of cleanups.toReversed()) await cleanup();
  }
}

/** Turns Ctrl-C into a failure, so that the databases are still removed. */
const interruption = () =>
  new Promise((_, reject) => {
    for (const signal of ['SIGINT', 'SIGTERM']) {
      process.on(signal, () => reject(new Error(`Stopped by ${signal}.`)));
    }
  });

async function requireDurableCommits(databaseUrl) {
  for (const setting of ['fsync', 'synchronous_commit']) {
    const [row] = await query(databaseUrl, `SHOW ${setting}`);
    if (row[setting] !== 'on') throw new Error(`PostgreSQL has ${setting} = ${row[setting]}.`);
  }
}

async function printEndsOfLogs(folder) {
  for (const name of (await readdir(folder)).filter((file) => file.endsWith('.log'))) {
    const log = (await readFile(join(folder, name), 'utf8')).trimEnd();
    if (log) console.error(`--- ${name}\n${log.split('\n').slice(-LOG_LINES_SHOWN).join('\n')}`);
  }
}
