import { randomBytes, randomUUID } from 'node:crypto';
import { chown, link, mkdir, open, rename, rm, stat, writeFile } from 'node:fs/promises';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { Refusal, validate } from '#libs/kernel';
import { type Config, encryptionKeysSchema, StartupError } from './config.js';

const secretsSchema = z.object({
  jwtSecret: z.string().min(32),
  encryptionKeys: encryptionKeysSchema,
});

export type Secrets = z.infer<typeof secretsSchema>;

const randomHex = (): string => randomBytes(32).toString('hex');

export const secretsFileOf = (dataDir: string): string => join(dataDir, 'secrets.json');

/** An editor may have added a byte-order mark. The parser's own message would quote the secrets. */
function parseFile<Value>(path: string, text: string, schema: z.ZodType<Value>): Value {
  const damaged = (how: string): Error =>
    new StartupError(`${path} is damaged (${how}). Mend it, or restore it from a backup.`);
  let parsed: unknown;
  try {
    parsed = JSON.parse(text.trim());
  } catch {
    throw damaged(text.trim() ? 'it is not plain JSON in UTF-8' : 'it is empty');
  }
  const value = validate(schema, parsed);
  if (value instanceof Refusal) throw damaged(value.message);
  return value;
}

export const parseSecrets = (path: string, text: string): Secrets =>
  parseFile(path, text, secretsSchema);

async function writeDraft(path: string, text: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, text, { mode: 0o600, flush: true });
  return draft;
}

/** Resolves once the change would outlast a power cut, since secrets get sealed with what it holds. */
export async function replaceFile(path: string, text: string): Promise<void> {
  const draft = await writeDraft(path, text);
  // The operator may be root, and the server must still be able to read it.
  const { uid, gid } = await stat(dirname(path));
  if (process.getuid?.() === 0) await chown(draft, uid, gid);
  await rename(draft, path);
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}

/**
 * Reads a JSON file that only its owner can open, and first creates it if it is missing. Linking a
 * finished file into place means that neither a crash nor a second process can leave half of one.
 */
export async function readOrCreate<Value>(
  path: string,
  schema: z.ZodType<Value>,
  create: () => Value | Promise<Value>,
): Promise<Value> {
  if (!existsSync(path)) {
    const draft = await writeDraft(path, JSON.stringify(await create(), null, 2));
    await link(draft, path).catch((error: unknown) => {
      if (!existsSync(path)) throw error;
    });
    await rm(draft);
  }
  return parseFile(path, readFileSync(path, 'utf8'), schema);
}

/** Settings win. What they leave out is generated on first start, and kept in the data folder. */
export async function loadSecrets(config: Config): Promise<Secrets> {
  const { JWT_SECRET: jwtSecret, ENCRYPTION_KEYS: encryptionKeys } = config;
  if (jwtSecret && encryptionKeys) return { jwtSecret, encryptionKeys };
  const stored = await readOrCreate(secretsFileOf(config.DATA_DIR), secretsSchema, () => ({
    jwtSecret: randomHex(),
    encryptionKeys: randomHex(),
  }));
  return {
    jwtSecret: jwtSecret ?? stored.jwtSecret,
    encryptionKeys: encryptionKeys ?? stored.encryptionKeys,
  };
}

/** Its presence marks a folder as a demo's for good. */
export const demoMarkOf = (dataDir: string): string => join(dataDir, 'demo.json');

export const holdsRealData = (dataDir: string): boolean =>
  !existsSync(demoMarkOf(dataDir)) &&
  [join(dataDir, 'postgres'), secretsFileOf(dataDir)].some((path) => existsSync(path));
