import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, renameSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { workingDirectoryFor, type Account } from './account.js';
import { CLUSTER_DIR, LOG_FILE } from './layout.js';
import { readPidFile } from './pid-file.js';

export interface ServerPlan {
  readonly binDir: string;
  readonly account: Account;
  readonly settings: Readonly<Record<string, string | number>>;
  /** Any free port, if not given. */
  readonly port?: number;
}

export interface RunningServer {
  readonly port: number;
  readonly exited: Promise<unknown>;
}

const LOOPBACK = '127.0.0.1';
/** Someone took the port first, or the backends of a killed server have not all ended yet. */
const PASSING_FAILURE = /could not create any TCP\/IP sockets|shared memory block .* still in use/;
const RETRY_PATIENCE_MS = 30_000;

/** Resolves once PostgreSQL accepts connections. It shuts down when `stop` is signalled. */
export async function startServer(plan: ServerPlan, stop: AbortSignal): Promise<RunningServer> {
  const deadlineMs = performance.now() + RETRY_PATIENCE_MS;
  for (;;) {
    const server = await launch(plan, plan.port ?? (await freePort()), stop);
    if (server) return server;
    const log = (await readFile(LOG_FILE, 'utf8')).trim();
    if (!PASSING_FAILURE.test(log) || performance.now() > deadlineMs) {
      const reason = /(?:FATAL|PANIC): +(.*)/.exec(log)?.[1] ?? log.split('\n').at(-1);
      throw new Error(`PostgreSQL did not start: ${reason} (see ${resolve(LOG_FILE)})`);
    }
    await sleep(100);
  }
}

async function launch(
  { binDir, account, settings }: ServerPlan,
  port: number,
  stop: AbortSignal,
): Promise<RunningServer | undefined> {
  stop.throwIfAborted();
  const options = Object.entries({
    fsync: 'on',
    ...settings,
    port,
    listen_addresses: LOOPBACK,
    unix_socket_directories: '',
  }).map(([name, value]) => `--${name}=${value}`);

  if (existsSync(LOG_FILE)) renameSync(LOG_FILE, `${LOG_FILE}.previous`);
  const log = openSync(LOG_FILE, 'a', 0o600);
  const server = spawn(join(binDir, 'postgres'), ['-D', workingDirectoryFor(account), ...options], {
    ...account,
    cwd: CLUSTER_DIR,
    stdio: ['ignore', log, log],
  });
  closeSync(log);

  // SIGINT is the "fast" shutdown: it ends open sessions, then writes a checkpoint.
  const shutDown = (): boolean => server.kill('SIGINT');
  stop.addEventListener('abort', shutDown);
  await once(server, 'spawn');
  const exited = once(server, 'exit').finally(() => stop.removeEventListener('abort', shutDown));

  while (server.exitCode === null && server.signalCode === null) {
    const status = await readPidFile();
    if (status?.isReady && status.pid === server.pid) return { port, exited };
    await sleep(15);
  }
  return undefined;
}

async function freePort(): Promise<number> {
  const probe = createServer();
  await once(probe.listen(0, LOOPBACK), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
