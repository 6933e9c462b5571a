import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { readdir, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface FolderLock {
  release(): Promise<void>;
}

const SOCKET_SUFFIX = '.lock';
const LEAVING = 'leaving';
/** A keeper whose parent was killed a moment ago may not have noticed yet. */
const IN_USE_PATIENCE_MS = 1_500;
const LEAVING_PATIENCE_MS = 120_000;
const PROBE_TIMEOUT_MS = 2_000;

/**
 * Locks the working directory, or returns nothing if it is in live use.
 *
 * Each contender listens on a socket of its own and then probes the others: it wins if none
 * answers. A socket dies with its process, so no crash or reused process id leaves a false lock.
 */
export async function lockFolder(leaving: AbortSignal): Promise<FolderLock | undefined> {
  const startedAtMs = performance.now();
  let inUseSinceMs: number | undefined;
  while (!leaving.aborted && performance.now() - startedAtMs < LEAVING_PATIENCE_MS) {
    const ownSocket = randomBytes(8).toString('hex') + SOCKET_SUFFIX;
    const lock = await listen(ownSocket, leaving);
    const others = (await readdir('.')).filter(
      (name) => name.endsWith(SOCKET_SUFFIX) && name !== ownSocket,
    );
    const states = await Promise.all(others.map(probe));
    if (states.every((state) => state === 'dead')) {
      await Promise.all(others.map((name) => rm(name, { force: true })));
      return lock;
    }
    await lock.release();

    inUseSinceMs = states.includes('in-use') ? (inUseSinceMs ?? performance.now()) : undefined;
    if (inUseSinceMs && performance.now() - inUseSinceMs > IN_USE_PATIENCE_MS) break;
    await sleep(randomInt(20, 120));
  }
  return undefined;
}

async function listen(socketName: string, leaving: AbortSignal): Promise<FolderLock> {
  const server = createServer((socket) => {
    socket.on('error', () => socket.destroy()).end(leaving.aborted ? LEAVING : '');
  });
  await once(server.listen(socketName), 'listening');
  return { release: () => new Promise((done) => server.close(() => done())) };
}

async function probe(socketName: string): Promise<'dead' | 'leaving' | 'in-use'> {
  try {
    const socket = connect({ path: socketName, signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    return (await text(socket)) === LEAVING ? 'leaving' : 'in-use';
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ECONNREFUSED' || code === 'ENOENT' ? 'dead' : 'in-use';
  }
}
