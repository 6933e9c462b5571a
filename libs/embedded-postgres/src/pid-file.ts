import { readFile } from 'node:fs/promises';
import { PID_FILE } from './layout.js';

const STATUS_LINE = 7;

/** What PostgreSQL says about itself in postmaster.pid, which is also how pg_ctl finds out. */
export async function readPidFile(): Promise<{ pid: number; isReady: boolean } | undefined> {
  const lines = (await readFile(PID_FILE, 'utf8').catch(() => '')).split('\n');
  const pid = Number(lines[0]);
  return pid > 0 ? { pid, isReady: lines[STATUS_LINE]?.trim() === 'ready' } : undefined;
}
