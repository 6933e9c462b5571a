import { execFile } from 'node:child_process';
import { readFile, rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { PID_FILE } from './layout.js';
import { readPidFile } from './pid-file.js';

const SHUTDOWN_PATIENCE_MS = 60_000;

/** Stops a PostgreSQL whose keeper was killed. Call it only while holding the folder's lock. */
export async function stopOrphanedServer(clusterName: string): Promise<void> {
  const pid = (await readPidFile())?.pid;
  if (pid !== undefined && (await servesCluster(pid, clusterName))) {
    process.kill(pid, 'SIGINT');
    const deadlineMs = performance.now() + SHUTDOWN_PATIENCE_MS;
    while (await servesCluster(pid, clusterName)) {
      if (performance.now() > deadlineMs) {
        throw new Error(`An earlier PostgreSQL (process ${pid}) does not shut down.`);
      }
      await sleep(25);
    }
  }
  // PostgreSQL would take a zombie, or a stranger that reuses the id, for a live server.
  await rm(PID_FILE, { force: true });
}

async function servesCluster(pid: number, clusterName: string): Promise<boolean> {
  const commandLine = await commandLineOf(pid).catch(() => '');
  return commandLine.split(/[\0\s]/).includes(`--cluster_name=${clusterName}`);
}

async function commandLineOf(pid: number): Promise<string> {
  if (process.platform === 'linux') return readFile(`/proc/${pid}/cmdline`, 'utf8');
  return (await promisify(execFile)('ps', ['-ww', '-o', 'command=', '-p', String(pid)])).stdout;
}
