import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { keyIdOf } from '#libs/database';
import type { CheckedBackup } from '#libs/recovery';
import { type Config, StartupError } from '../../config.js';
import {
  demoMarkOf,
  holdsRealData,
  parseSecrets,
  replaceFile,
  type Secrets,
} from '../../data-folder.js';
import { parseKeys } from '../../encryption-keys.js';

const SECRETS = 'secrets.json';
const DEMO_MARK = 'demo.json';
const NAMES = [DEMO_MARK, 'demo-key.json', SECRETS];

type Files = Record<string, string>;

/** What the data folder holds that the database does not. Keys that a setting gives are not among it. */
export async function folderFiles({ DATA_DIR }: Config): Promise<Files> {
  const files: Files = {};
  for (const name of NAMES.filter((each) => existsSync(join(DATA_DIR, each)))) {
    files[name] = await readFile(join(DATA_DIR, name), 'utf8');
  }
  return files;
}

const secretsIn = (files: Files): Secrets[] =>
  files[SECRETS] ? [parseSecrets(SECRETS, files[SECRETS])] : [];

export const holdsKeys = (files: Files): boolean => SECRETS in files;

/** A demo's password has been printed and its credit is play money, so the two kinds never mix. */
function requireSameKind({ DATA_DIR, DATABASE_URL }: Config, isOfDemo: boolean): void {
  if (!isOfDemo && existsSync(demoMarkOf(DATA_DIR))) {
    throw new StartupError(
      `${DATA_DIR} is a demo's folder, and the backup is a real server's. Use another --data-dir.`,
    );
  }
  if (isOfDemo && DATABASE_URL) {
    throw new StartupError(
      "The backup is a demo's, which may live only in a demo's folder. Unset DATABASE_URL.",
    );
  }
  if (isOfDemo && holdsRealData(DATA_DIR)) {
    throw new StartupError(
      `${DATA_DIR} holds a real server's data, and the backup is a demo's. Use another --data-dir.`,
    );
  }
}

/** Refuses a backup that does not fit the folder or the keys. Gives what writes its files. */
export async function prepareFiles(
  config: Config,
  backup: CheckedBackup,
  mayLackKeys: boolean,
): Promise<() => Promise<void>> {
  const { DATA_DIR, ENCRYPTION_KEYS } = config;
  const mark = backup.files[DEMO_MARK];
  requireSameKind(config, mark !== undefined);
  // The folder's own keys stay, and stay first: the backup's may have been rotated away for a reason.
  const secrets = [...secretsIn(await folderFiles(config)), ...secretsIn(backup.files)];
  const keys = [...new Set(secrets.flatMap(({ encryptionKeys }) => encryptionKeys.split(',')))];
  const inUse = ENCRYPTION_KEYS ?? keys.join();
  const known = inUse ? parseKeys(inUse).map(keyIdOf) : [];
  const missing = [...backup.keyIds].filter((id) => !known.includes(id));
  if (missing.length > 0 && !mayLackKeys) {
    throw new StartupError(
      `The backup's credentials are sealed with the key ${missing.join(' and ')}. Add it to ENCRYPTION_KEYS. If it is lost, give --without-keys.`,
    );
  }
  // Before anything is stored there, so that an interrupted restore does not leave it looking real.
  if (mark && !existsSync(demoMarkOf(DATA_DIR))) await replaceFile(demoMarkOf(DATA_DIR), mark);
  const files = { ...backup.files };
  if (secrets[0])
    files[SECRETS] = JSON.stringify({ ...secrets[0], encryptionKeys: keys.join() }, null, 2);
  return async () => {
    for (const name of NAMES) if (files[name]) await replaceFile(join(DATA_DIR, name), files[name]);
  };
}
