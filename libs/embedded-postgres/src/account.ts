import { existsSync } from 'node:fs';
import { lchown, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { CLUSTER_DIR } from './layout.js';

/** Whom PostgreSQL runs as, in the form of `spawn` options. Empty means the current user. */
export interface Account {
  readonly uid?: number;
  readonly gid?: number;
}

const NOBODY = { uid: 65_534, gid: 65_534 };

/** PostgreSQL refuses to run as root, so root uses the cluster's owner, or else `nobody`. */
export async function chooseAccount(): Promise<Account> {
  if (process.getuid?.() !== 0) return {};
  if (process.platform !== 'linux') {
    throw new Error('Embedded PostgreSQL cannot run as root here: use an ordinary user.');
  }
  if (!existsSync(CLUSTER_DIR)) return NOBODY;
  const { uid, gid } = await stat(CLUSTER_DIR);
  if (uid !== 0) return { uid, gid };
  // A cluster that root owns is a copy, made without keeping the owners.
  await handOver(CLUSTER_DIR, NOBODY);
  return NOBODY;
}

export async function handOver(folder: string, { uid, gid }: Account): Promise<void> {
  if (uid === undefined || gid === undefined) return;
  const entries = await readdir(folder, { recursive: true });
  await Promise.all(entries.map((entry) => lchown(join(folder, entry), uid, gid)));
  // Last, since the folder's owner is what says that the work is done.
  await lchown(folder, uid, gid);
}

/**
 * How a child names its own working directory. `spawn` enters it before dropping root, and
 * /proc/self/cwd leads there without passing the parents, which may be closed to the account.
 */
export const workingDirectoryFor = (account: Account): string =>
  account.uid === undefined ? '.' : '/proc/self/cwd';
