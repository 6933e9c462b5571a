import type { FastifyPluginCallback } from 'fastify';
import { z } from 'zod';
import type { Emulator, EmulatorContext } from '../emulator.js';
import { FAULTS } from './faults.js';
import {
  amountSchema,
  answerWithProblems,
  ControlFailure,
  microsSchema,
  textOrNumber,
} from './input.js';

const MAX_FAULT_COUNT = 10_000;

export function controlRoutes(
  context: EmulatorContext & { readonly emulators: readonly Emulator[] },
): FastifyPluginCallback {
  const { emulators, faults, memory } = context;
  const platformSchema = z.enum(emulators.map(({ platform }) => platform));
  const faultSchema = z.strictObject({
    platform: platformSchema,
    fault: z.enum(FAULTS),
    count: z.int().min(0).max(MAX_FAULT_COUNT).default(1),
  });
  const editSchema = z.strictObject({
    platform: platformSchema,
    campaignId: textOrNumber,
    budgetAmount: microsSchema,
  });
  const spikeSchema = z.strictObject({
    platform: platformSchema,
    campaignId: textOrNumber,
    times: z.number().min(0).max(1_000).default(5),
  });
  const fundsSchema = z.strictObject({
    platform: platformSchema,
    // The server's id for an account is the platform's, after a prefix.
    accountId: textOrNumber.transform((id) => id.replace(/^\w+:/, '')),
    amount: amountSchema,
  });
  const renameSchema = z.strictObject({
    platform: z.enum(emulators.filter((each) => 'rename' in each).map(({ platform }) => platform)),
    campaignId: textOrNumber,
    name: z.string().min(1).max(255),
  });

  function edit(
    target: { platform: string; campaignId: string },
    change: (emulator: Emulator) => boolean | undefined,
  ): object {
    const emulator = emulators.find(({ platform }) => platform === target.platform);
    if (!emulator || !change(emulator)) {
      throw new ControlFailure(404, 'campaign_not_found', 'campaignId: there is no such campaign');
    }
    memory.save();
    return target;
  }

  return (app, _options, done) => {
    answerWithProblems(app);

    app.get('/writes', () => ({ items: memory.writes, nextCursor: null }));

    app.post('/faults', (request) => {
      const { platform, fault, count } = faultSchema.parse(request.body);
      if (count === 0) faults.clear(platform);
      else faults.add(platform, fault, count);
      return { platform, fault, count };
    });

    app.post('/edits', (request) => {
      const { budgetAmount, ...target } = editSchema.parse(request.body);
      return edit(target, (emulator) => emulator.editBudget(target.campaignId, budgetAmount));
    });

    app.post('/spikes', (request) => {
      const { times, ...target } = spikeSchema.parse(request.body);
      return edit(target, (emulator) => emulator.plantSpike(target.campaignId, times));
    });

    app.post('/funds', (request) => {
      const { platform, accountId, amount } = fundsSchema.parse(request.body);
      if (!emulators.find((each) => each.platform === platform)?.setFunds(accountId, amount)) {
        throw new ControlFailure(404, 'account_not_found', 'accountId: there is no such account');
      }
      memory.save();
      return { platform, accountId };
    });

    app.post('/renames', (request) => {
      const { name, ...target } = renameSchema.parse(request.body);
      return edit(target, (emulator) => emulator.rename?.(target.campaignId, name));
    });

    done();
  };
}
