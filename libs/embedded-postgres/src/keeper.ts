// The process that owns PostgreSQL. It works inside the folder it keeps, through relative paths.
import { mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { chooseAccount } from './account.js';
import { locateBinaries } from './binaries.js';
import { ADMIN_USER, openCluster } from './cluster.js';
import { lockFolder } from './folder-lock.js';
import { stopOrphanedServer } from './orphan.js';
import { startServer, type ServerPlan } from './postmaster.js';
import type { EmbeddedPostgresOptions, KeeperReport } from './protocol.js';

async function keep(options: EmbeddedPostgresOptions, released: AbortSignal): Promise<void> {
  const folder = join(options.dataDir, 'postgres');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  process.chdir(folder);

  const lock = await lockFolder(released);
  if (!lock) throw new Error(`Another server is already using ${options.dataDir}.`);
  try {
    // Unlike a path or anything stored inside, this differs between a folder and its copy.
    const { dev, ino } = await stat('.', { bigint: true });
    const clusterName = `countersign-${dev}-${ino}`;
    await stopOrphanedServer(clusterName);

    const account = await chooseAccount();
    const binaries = await locateBinaries(account, clusterName);
    try {
      const password = await openCluster(binaries.binDir, account);
      const settings = { ...options.settings, cluster_name: clusterName };
      await serve({ binDir: binaries.binDir, account, settings }, password, released);
    } finally {
      await binaries.discard();
    }
  } finally {
    await lock.release();
  }
}

async function serve(plan: ServerPlan, password: string, released: AbortSignal): Promise<void> {
  let server = await startServer(plan, released);
  const { port } = server;
  report({ url: `postgres://${ADMIN_USER}:${password}@127.0.0.1:${port}/postgres` });
  await server.exited;
  // The application holds the URL, so a PostgreSQL that died comes back on the same port.
  while (!released.aborted) {
    server = await startServer({ ...plan, port }, released);
    await server.exited;
  }
}

let hasReported = false;

function report(message: KeeperReport): void {
  hasReported = true;
  // It fails only if the parent has gone, which `disconnect` already handles.
  process.send?.(message, () => undefined);
}

const parent = new AbortController();
process.once('disconnect', () => parent.abort());
if (!process.connected) parent.abort();
// A service manager signals every process at once, but the database must outlast the application.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);

try {
  await keep(JSON.parse(process.argv[2] ?? '') as EmbeddedPostgresOptions, parent.signal);
} catch (error) {
  const message = error instanceof Error ? error.message : String(error);
  if (!hasReported) report({ error: message });
  else if (!parent.signal.aborted) console.error(message);
  process.exitCode = 1;
}
process.channel?.unref();
