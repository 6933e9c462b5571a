import { fastify } from 'fastify';
import { controlRoutes } from './control/control.routes.js';
import { Faults } from './control/faults.js';
import type { AppliedWrite } from './emulator.js';
import { googleAdsEmulator } from './google-ads/google-ads.emulator.js';

interface SandboxOptions {
  /** 0 picks a free port. */
  readonly port: number;
  readonly host?: string;
  /** Shrinks the platforms' pages, so that a small account exercises paging. */
  readonly pageRows?: number;
}

export interface Sandbox {
  readonly url: string;
  close(): Promise<void>;
}

export async function startSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { port, host = '127.0.0.1', pageRows } = options;
  const faults = new Faults();
  const writes: AppliedWrite[] = [];
  const emulators = [googleAdsEmulator({ faults, writes, pageRows })];

  // A request held by `hang_after_write` would otherwise keep the server open for ever.
  const app = fastify({ forceCloseConnections: true });
  await app.register(controlRoutes({ emulators, faults, writes }), { prefix: '/_sandbox' });
  for (const { platform, routes } of emulators) {
    await app.register(routes, { prefix: `/${platform}` });
  }
  const url = await app.listen({ port, host });
  return { url, close: () => app.close() };
}
