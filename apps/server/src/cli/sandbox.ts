import { startSandbox } from '#sandbox';
import { loadConfig } from '../config.js';
import { stopSignal } from './stop-signal.js';

export async function sandbox({ port }: { readonly port: string }): Promise<void> {
  const stopped = stopSignal();
  const running = await startSandbox({ port: loadConfig({ PORT: port }).PORT });
  console.log(`The sandbox is running at ${running.url}`);
  await stopped;
  await running.close();
}
