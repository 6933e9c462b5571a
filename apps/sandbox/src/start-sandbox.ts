import { fastify } from 'fastify';
import { controlRoutes } from './control/control.routes.js';
import { Faults } from './control/faults.js';
import type { EmulatorContext } from './emulator.js';
import { googleAdsEmulator } from './google-ads/google-ads.emulator.js';
import { helpdeskEmulator } from './helpdesk/helpdesk.emulator.js';
import { Memory } from './memory.js';
import { scriptedModel } from './model/scripted-model.js';
import { mount } from './mount.js';
import { slackEmulator } from './slack/slack.emulator.js';
import { stripeEmulator } from './stripe/stripe.emulator.js';
import { telegramEmulator } from './telegram/telegram.emulator.js';
import { vkAdsEmulator } from './vk-ads/vk-ads.emulator.js';
import { yandexDirectEmulator } from './yandex-direct/yandex-direct.emulator.js';

const EMULATORS = [googleAdsEmulator, yandexDirectEmulator, vkAdsEmulator];

interface SandboxOptions extends Omit<EmulatorContext, 'faults' | 'memory'> {
  /** 0 picks a free port. */
  readonly port: number;
  readonly host?: string;
  /** Keeps the accounts and the list of writes across restarts. */
  readonly stateFile?: string;
}

export interface Sandbox {
  readonly url: string;
  close(): Promise<void>;
}

export async function startSandbox(options: SandboxOptions): Promise<Sandbox> {
  const { port, host = '127.0.0.1', stateFile, ...sizes } = options;
  const context = { faults: new Faults(), memory: new Memory(stateFile), ...sizes };
  const emulators = EMULATORS.map((create) => create(context));

  // A request held by `hang_after_write` would otherwise keep the server open for ever.
  const app = fastify({ forceCloseConnections: true });
  await mount(app, controlRoutes({ ...context, emulators }), '/_sandbox');
  for (const { platform, routes } of emulators) {
    await mount(app, routes, `/${platform}`);
  }
  await mount(app, helpdeskEmulator(context));
  await mount(app, scriptedModel(context));
  await mount(app, stripeEmulator(context));
  await mount(app, telegramEmulator);
  await mount(app, slackEmulator);
  const url = await app.listen({ port, host });
  return { url, close: () => app.close() };
}
