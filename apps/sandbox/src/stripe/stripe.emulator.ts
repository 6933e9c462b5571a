import type { FastifyPluginAsync } from 'fastify';
import { answerWithProblems } from '../control/input.js';
import type { EmulatorContext } from '../emulator.js';
import { mount } from '../mount.js';
import type { Account } from './account.js';
import { apiRoutes } from './api.routes.js';
import { stripeControlRoutes } from './control.routes.js';
import { payPageRoutes } from './pay-page.routes.js';

export function stripeEmulator({ memory, pageRows }: EmulatorContext): FastifyPluginAsync {
  const context = { memory, pageRows, accounts: memory.worlds<Account>('stripe'), isDown: false };
  return async (app) => {
    answerWithProblems(app);
    await mount(app, apiRoutes(context), '/v1');
    await mount(app, payPageRoutes(context), '/stripe/pay');
    await mount(app, stripeControlRoutes(context), '/_sandbox/stripe');
  };
}
