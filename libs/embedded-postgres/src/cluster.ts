import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { handOver, workingDirectoryFor, type Account } from './account.js';
import { CLUSTER_DIR, PASSWORD_FILE } from './layout.js';

export const ADMIN_USER = 'postgres';

const STAGING_PREFIX = 'initdb-';
// Without these, Cyrillic case folding, trigrams and sort order all fail silently.
const UNICODE_OPTIONS = [
  '--encoding=UTF8',
  `--locale=${process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8'}`,
  '--locale-provider=icu',
  '--icu-locale=und',
];

/** Creates the cluster if there is none, and returns the administrator's password. */
export async function openCluster(binDir: string, account: Account): Promise<string> {
  if (!existsSync(CLUSTER_DIR)) await createCluster(binDir, account);
  await removeStagingFolders();
  if (!existsSync(PASSWORD_FILE)) {
    throw new Error(`The database's password file is missing: restore ${resolve(PASSWORD_FILE)}.`);
  }
  return (await readFile(PASSWORD_FILE, 'utf8')).trim();
}

/** Builds it aside and renames it into place, so that a crash never leaves half a cluster. */
async function createCluster(binDir: string, account: Account): Promise<void> {
  const password = randomBytes(24).toString('hex');
  const staging = await mkdtemp(STAGING_PREFIX);
  await writeFile(PASSWORD_FILE, password, { mode: 0o600, flush: true });
  await writeFile(join(staging, PASSWORD_FILE), password, { mode: 0o600 });
  const cluster = join(staging, CLUSTER_DIR);
  await mkdir(cluster, { mode: 0o700 });
  await handOver(staging, account);

  const options = [
    `--pgdata=${workingDirectoryFor(account)}`,
    `--username=${ADMIN_USER}`,
    `--pwfile=../${PASSWORD_FILE}`,
    '--auth=scram-sha-256',
    ...UNICODE_OPTIONS,
  ];
  try {
    await promisify(execFile)(join(binDir, 'initdb'), options, { ...account, cwd: cluster });
  } catch (cause) {
    const { stderr, message } = cause as Error & { stderr?: string };
    const reason = (stderr || message).trim().replaceAll('\n', ' ');
    throw new Error(`PostgreSQL could not create its data in ${resolve()}: ${reason}`, { cause });
  }
  await rename(cluster, CLUSTER_DIR);
  await syncFolder('.');
}

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

async function removeStagingFolders(): Promise<void> {
  const folders = (await readdir('.')).filter((name) => name.startsWith(STAGING_PREFIX));
  // The initdb of a killed keeper may still be writing there. The next start tries again.
  await Promise.allSettled(folders.map((name) => rm(name, { recursive: true, force: true })));
}
