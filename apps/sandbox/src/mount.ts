import type { FastifyInstance, FastifyPluginAsync, FastifyPluginCallback } from 'fastify';

/** Fastify searches every loaded module for the name of a plugin that states none, which is slow. */
export async function mount(
  app: FastifyInstance,
  plugin: FastifyPluginAsync | FastifyPluginCallback,
  prefix = '',
): Promise<void> {
  const name = { [Symbol.for('fastify.display-name')]: prefix || 'emulator' };
  await app.register(Object.assign(plugin, name), { prefix });
}
