import type { FastifyError, FastifyPluginCallback, FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Emulator, EmulatorContext } from '../emulator.js';
import { FAULTS } from './faults.js';

const MAX_FAULT_COUNT = 10_000;

const textOrNumber = z.union([z.string(), z.number()], 'must be a string').transform(String);

const microsSchema = textOrNumber
  .pipe(z.string().regex(/^\d{1,12}(\.\d{1,6})?$/, 'must be a plain decimal such as "75.50"'))
  .transform((amount) => {
    const [whole, fraction = ''] = amount.split('.');
    return BigInt(`${whole}${fraction.padEnd(6, '0')}`);
  })
  .refine((micros) => micros > 0n, 'must be more than zero');

const problem = (reply: FastifyReply, status: number, code: string, detail: string): FastifyReply =>
  reply.code(status).type('application/problem+json').send({ status, code, detail });

function describe(error: z.ZodError): string {
  return error.issues
    .map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`)
    .join('; ');
}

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

  return (app, _options, done) => {
    app.setErrorHandler((error: FastifyError, _request, reply) => {
      if (error instanceof z.ZodError) return problem(reply, 400, 'invalid_input', describe(error));
      if (!error.statusCode) throw error;
      return problem(reply, error.statusCode, 'invalid_input', error.message);
    });

    app.get('/writes', () => ({ items: memory.writes, nextCursor: null }));

    app.post('/faults', (request) => {
      const { platform, fault, count } = faultSchema.parse(request.body);
      if (count === 0) faults.clear(platform);
      else faults.add(platform, fault, count);
      return { platform, fault, count };
    });

    app.post('/edits', (request, reply) => {
      const { platform, campaignId, budgetAmount } = editSchema.parse(request.body);
      const emulator = emulators.find((candidate) => candidate.platform === platform);
      if (emulator?.editBudget(campaignId, budgetAmount)) {
        memory.save();
        return { platform, campaignId };
      }
      return problem(reply, 404, 'campaign_not_found', 'campaignId: there is no such campaign');
    });

    done();
  };
}
