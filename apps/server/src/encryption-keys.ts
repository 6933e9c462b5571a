import { readFileSync } from 'node:fs';
import { keyIdOf, type Keys, SecretBox } from '#libs/database';
import type { Config } from './config.js';
import { parseSecrets, type Secrets, secretsFileOf } from './data-folder.js';

export const parseKeys = (list: string): Keys =>
  list.split(',').map((key) => Buffer.from(key.trim(), 'hex')) as [Buffer, ...Buffer[]];

/** How a process names its sealing key to the others. */
export const sealingKeyOf = ({ ENCRYPTION_KEYS }: Config): string =>
  ENCRYPTION_KEYS ? `the key ${keyIdOf(parseKeys(ENCRYPTION_KEYS)[0])}` : "its data folder's key";

/** The data folder's keys are read again for each seal, so that a rotation needs no restart. */
export function secretBoxOf(config: Config, { encryptionKeys }: Secrets): SecretBox {
  const fromFolder = (): Keys => {
    const path = secretsFileOf(config.DATA_DIR);
    return parseKeys(parseSecrets(path, readFileSync(path, 'utf8')).encryptionKeys);
  };
  return new SecretBox(parseKeys(encryptionKeys), config.ENCRYPTION_KEYS ? undefined : fromFolder);
}
