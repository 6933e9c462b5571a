import { createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { atDesk, type Desk, type DeskOptions } from '../approvals/desk.js';
import { printJson } from '../output.js';

export interface ExportOptions extends DeskOptions {
  readonly output?: string;
  readonly format?: string;
  readonly from?: string;
  readonly to?: string;
  readonly actor?: string;
  readonly tool?: string;
  readonly client?: string;
  readonly approval?: string;
}

// A proxy may pass a broken reply on as a finished one, so only the last line proves the end.
const LAST_LINE = /\n(\{"head":\{.*"\}\n|,,EndOfExport,.*\r\n)$/;
const TAIL_BYTES = 1_000;

const BROKE_OFF = 'The export broke off before its end. Try again, or tell the operator.';

async function queryOf(desk: Desk, options: ExportOptions): Promise<string> {
  const { output, from, to, actor, tool, client: clientId, approval } = options;
  const format = options.format ?? (/\.csv$/i.test(output ?? '') ? 'csv' : 'jsonl');
  const approvalId = approval === undefined ? undefined : (await desk.api.find(approval)).id;
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries({
    format,
    from,
    to,
    actor,
    tool,
    clientId,
    approvalId,
  })) {
    if (value !== undefined) query.set(name, value);
  }
  return query.toString();
}

async function* whole(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let tail = Buffer.alloc(0);
  try {
    for await (const chunk of body) {
      tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      yield chunk;
    }
  } catch (error) {
    throw new Error(BROKE_OFF, { cause: error });
  }
  if (!LAST_LINE.test(tail.toString())) throw new Error(BROKE_OFF);
}

/** An earlier file of that name outlives a failed download. */
async function saveAs(path: string, write: (file: Writable) => Promise<void>): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw new Error(`--output: ${path} is a folder. Name a file.`);
  // Such as /dev/stdout or a pipe, which a rename would replace.
  if (existing && !existing.isFile()) return write(createWriteStream(path));
  const draft = `${path}.${process.pid}.part`;
  try {
    await write(createWriteStream(draft, { mode: 0o600, flush: true }));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

export const exportLog = (options: ExportOptions): Promise<void> =>
  atDesk(options, async (desk) => {
    const { output } = options;
    const isToFile = output !== undefined && output !== '-';
    // The log holds agents' text, which could steer a terminal.
    if (!isToFile && process.stdout.isTTY) {
      throw new Error('Name a file with --output, or redirect the output.');
    }
    await desk.signIn();
    const body = await desk.session.download(`/v1/audit/export?${await queryOf(desk, options)}`);
    try {
      if (!isToFile) return await pipeline(whole(body), process.stdout, { end: false });
      await saveAs(output, (file) => pipeline(whole(body), file));
    } finally {
      body.destroy();
    }
    if (options.json) printJson({ file: output });
    desk.tell(`Saved ${output}`);
  });
