import { access, constants, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Logger } from '@nestjs/common';
import { type Sandbox, startSandbox } from '#sandbox';
import type { Config } from './config.js';

/** A server with its own database and secrets may have no folder that it can write to. */
async function stateFileIn(dataDir: string): Promise<string | undefined> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    await access(dataDir, constants.W_OK);
    return join(dataDir, 'sandbox.state');
  } catch (error) {
    const msg = 'DATA_DIR cannot be written, so sandbox accounts forget changes at a restart';
    new Logger('Server').warn({ msg, error });
    return undefined;
  }
}

/** The sandbox that SANDBOX_URL names, or else one of this server's own, on loopback. */
export async function openSandbox({ SANDBOX_URL: url, DATA_DIR }: Config): Promise<Sandbox> {
  if (url) return { url, close: () => Promise.resolve() };
  return startSandbox({ port: 0, stateFile: await stateFileIn(DATA_DIR) });
}
