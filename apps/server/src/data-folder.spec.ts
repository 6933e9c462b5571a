import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { loadConfig } from './config.js';
import { loadSecrets, secretsFileOf } from './data-folder.js';
import { secretBoxOf } from './encryption-keys.js';

const secrets = { jwtSecret: 'j'.repeat(32), encryptionKeys: 'e'.repeat(64) };
const config = loadConfig({ DATA_DIR: mkdtempSync(join(tmpdir(), 'countersign-secrets-')) });
afterAll(() => rmSync(config.DATA_DIR, { recursive: true }));

function load(text: string) {
  writeFileSync(secretsFileOf(config.DATA_DIR), text);
  return loadSecrets(config);
}

it('starts and seals with secrets that a Windows editor saved', async () => {
  const text = JSON.stringify(secrets, null, 2).replaceAll('\n', '\r\n');
  expect(await load(`\uFEFF${text}\r\n`)).toEqual(secrets);
  const box = secretBoxOf(config, secrets);
  expect(box.open(box.seal('token', 'row'), 'row')).toBe('token');
});

it.each([
  ['', 'it is empty'],
  [JSON.stringify(secrets).replace('}', ',}'), 'it is not plain JSON in UTF-8'],
  [JSON.stringify({ ...secrets, jwtSecret: undefined }), 'jwtSecret: is required'],
])('says what is wrong with damaged secrets, and quotes none', async (text, why) => {
  await expect(load(text)).rejects.toThrow(`secrets.json is damaged (${why}).`);
});
