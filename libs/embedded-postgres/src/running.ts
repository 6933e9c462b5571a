import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ADMIN_USER } from './cluster.js';
import { PASSWORD_FILE, PID_FILE } from './layout.js';

const PORT_LINE = 3;

/** The URL of the PostgreSQL that another process runs in the folder, by what it last wrote there. */
export async function runningPostgresUrl(dataDir: string): Promise<string> {
  const read = (file: string): Promise<string> => readFile(join(dataDir, 'postgres', file), 'utf8');
  const port = (await read(PID_FILE)).split('\n')[PORT_LINE];
  return `postgres://${ADMIN_USER}:${(await read(PASSWORD_FILE)).trim()}@127.0.0.1:${port}/postgres`;
}
