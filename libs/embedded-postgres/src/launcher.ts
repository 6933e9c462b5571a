import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { EmbeddedPostgresOptions, KeeperReport } from './protocol.js';

const require = createRequire(import.meta.url);

export interface EmbeddedPostgres {
  /** The administrator's connection URL. Its port changes from one start to the next. */
  readonly url: string;
  /** Resolves once PostgreSQL has shut down and the folder is free. */
  stop(): Promise<void>;
}

/**
 * PostgreSQL runs under a keeper process, which stops it when the channel to this process closes.
 * The kernel closes that channel however this process ends, so even kill -9 leaves nothing running.
 */
export async function startEmbeddedPostgres(
  options: EmbeddedPostgresOptions,
): Promise<EmbeddedPostgres> {
  const request: EmbeddedPostgresOptions = { ...options, dataDir: resolve(options.dataDir) };
  // Always the compiled keeper: a plain Node process cannot load the sources that jest runs.
  const keeperPath = require.resolve('#postgres-keeper');
  const { PATH, TMPDIR, LD_LIBRARY_PATH } = process.env;
  const keeper = fork(keeperPath, [JSON.stringify(request)], {
    // Its own process group, so that Ctrl-C lets the application drain before PostgreSQL stops.
    detached: true,
    env: { PATH, TMPDIR, LD_LIBRARY_PATH },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const exited = new Promise<void>((done) => keeper.once('exit', () => done()));

  const report = await new Promise<KeeperReport>((done, fail) => {
    keeper.once('message', (message) => done(message as KeeperReport));
    keeper.once('disconnect', () => done({ error: 'The PostgreSQL keeper ended while starting.' }));
    keeper.once('error', fail);
  });

  async function stop(): Promise<void> {
    keeper.ref();
    if (keeper.connected) keeper.disconnect();
    await exited;
  }

  if ('error' in report) {
    await stop();
    throw new Error(report.error);
  }
  keeper.unref();
  keeper.channel?.unref();
  return { url: report.url, stop };
}
