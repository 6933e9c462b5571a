import { randomBytes, randomUUID } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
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
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const draft = `${path}.${randomUUID()}`;
    await writeFile(draft, JSON.stringify(await create(), null, 2), { mode: 0o600, flush: true });
    await link(draft, path).catch((error: unknown) => {
      if (!existsSync(path)) throw error;
    });
    await rm(draft);
  }
  const text = await readFile(path, 'utf8');
  const parsed = await new Response(text).json().catch(() => undefined);
  const value = validate(schema, parsed);
  if (value instanceof Refusal)
    throw new StartupError(`${path} is damaged. Restore it from a backup.`);
  return value;
}

/** Settings win. What they leave out is generated on first start, and kept in the data folder. */
export async function loadSecrets(config: Config): Promise<Secrets> {
  const { JWT_SECRET: jwtSecret, ENCRYPTION_KEYS: encryptionKeys } = config;
  if (jwtSecret && encryptionKeys) return { jwtSecret, encryptionKeys };
  const stored = await readOrCreate(join(config.DATA_DIR, 'secrets.json'), secretsSchema, () => ({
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
