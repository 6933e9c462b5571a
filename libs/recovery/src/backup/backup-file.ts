import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import type { StoredEvent } from '#libs/event-store';

const FORMAT = 'countersign-backup';
const VERSION = 1;

const headerSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  takenAtMs: z.number(),
  /** The schema that the rows are in. */
  migrations: z.array(z.string()),
  /** Of the data folder, by name. */
  files: z.record(z.string(), z.string()),
});

export type Header = z.infer<typeof headerSchema>;

export interface RowsEntry {
  readonly table: string;
  readonly columns: readonly string[];
  /** Each value as PostgreSQL's text. */
  readonly rows: readonly (readonly (string | null)[])[];
}

export interface EventsEntry {
  readonly stream: string;
  readonly events: readonly StoredEvent[];
}

/** All rows come before any event. */
export type Entry = RowsEntry | EventsEntry;

/**
 * A backup is gzipped JSON Lines: the header, the entries, and the SHA-256 of the lines before. It
 * gets its name only when it is whole and on disk.
 */
export async function writeBackupFile(
  path: string,
  header: Omit<Header, 'format' | 'version'>,
  entries: AsyncIterable<Entry>,
): Promise<void> {
  const digest = createHash('sha256');
  function lineOf(value: object): string {
    const line = JSON.stringify(value);
    digest.update(line);
    return `${line}\n`;
  }
  async function* lines(): AsyncGenerator<string> {
    yield lineOf({ format: FORMAT, version: VERSION, ...header });
    for await (const entry of entries) yield lineOf(entry);
    yield `${JSON.stringify({ sha256: digest.digest('hex') })}\n`;
  }
  const draft = `${path}.${randomUUID()}.partial`;
  try {
    const file = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true });
    await pipeline(lines, createGzip({ level: 1 }), file);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

const damaged = (path: string, how: string): Error =>
  new Error(`${path} is damaged, cut short or not a backup: ${how}.`);

/** Unlike readline, this reads no further ahead than its consumer asks. */
async function* linesOf(path: string): AsyncGenerator<string> {
  const text = createGunzip({ chunkSize: 1 << 18 });
  // A failure of either stream is thrown by the loop below.
  pipeline(createReadStream(path), text).catch(() => undefined);
  const decoder = new TextDecoder();
  let rest = '';
  try {
    for await (const chunk of text as AsyncIterable<Buffer>) {
      const [first = '', ...others] = decoder.decode(chunk, { stream: true }).split('\n');
      const lines = [rest + first, ...others];
      rest = lines.pop() ?? '';
      yield* lines;
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (message === 'incorrect header check') {
      throw damaged(path, 'it is not gzipped. If it has been unpacked, pack it again with gzip');
    }
    throw code?.startsWith('Z_') ? damaged(path, message) : error;
  }
}

function parsed(path: string, line: string): object {
  try {
    return { ...(JSON.parse(line) as object) };
  } catch {
    throw damaged(path, 'a line is not JSON');
  }
}

export async function readHeader(path: string): Promise<Header> {
  for await (const line of linesOf(path)) {
    const first: { format?: unknown; version?: unknown } = parsed(path, line);
    if (first.format === FORMAT && first.version !== VERSION) {
      throw new Error(
        `${path} has format version ${String(first.version)}, and this Countersign reads ${VERSION}. Upgrade it first.`,
      );
    }
    const header = headerSchema.safeParse(first).data;
    if (header) return header;
    break;
  }
  throw damaged(path, 'it has no header');
}

/** Throws, at the latest when the entries run out, unless the file is as it was written. */
export async function* readEntries(path: string): AsyncGenerator<Entry> {
  const digest = createHash('sha256');
  let isWhole = false;
  for await (const line of linesOf(path)) {
    if (isWhole) throw damaged(path, 'something follows its end');
    const value = parsed(path, line);
    if ('sha256' in value) {
      isWhole = value.sha256 === digest.digest('hex');
      if (!isWhole) throw damaged(path, 'its checksum does not match');
      continue;
    }
    digest.update(line);
    if ('table' in value || 'stream' in value) yield value as Entry;
  }
  if (!isWhole) throw damaged(path, 'its end is missing');
}
