import type { FastifyError, FastifyInstance, FastifyReply } from 'fastify';
import { z } from 'zod';

export const textOrNumber = z.union([z.string(), z.number()], 'must be a string').transform(String);

/** Yields micros. */
export const amountSchema = textOrNumber
  .pipe(z.string().regex(/^\d{1,12}(\.\d{1,6})?$/, 'must be a plain decimal such as "75.50"'))
  .transform((amount) => {
    const [whole, fraction = ''] = amount.split('.');
    return BigInt(`${whole}${fraction.padEnd(6, '0')}`);
  });

export const microsSchema = amountSchema.refine((micros) => micros > 0n, 'must be more than zero');

export class ControlFailure extends Error {
  constructor(
    readonly statusCode: number,
    readonly code: string,
    detail: string,
  ) {
    super(detail);
  }
}

const problem = (reply: FastifyReply, status: number, code: string, detail: string): FastifyReply =>
  reply.code(status).type('application/problem+json').send({ status, code, detail });

function describe(error: z.ZodError): string {
  return error.issues
    .map(({ path, message }) => `${path.join('.') || 'body'}: ${message}`)
    .join('; ');
}

export function answerWithProblems(app: FastifyInstance): void {
  app.setErrorHandler((error: FastifyError, _request, reply) => {
    if (error instanceof z.ZodError) return problem(reply, 400, 'invalid_input', describe(error));
    if (!error.statusCode) throw error;
    const code = error instanceof ControlFailure ? error.code : 'invalid_input';
    return problem(reply, error.statusCode, code, error.message);
  });
}

/** An emulator calls back only to this machine, so nobody can aim it elsewhere. */
export const loopbackUrlSchema = z.url({
  protocol: /^https?$/,
  hostname: /^(localhost|127(\.\d+){3}|\[::1\])$/,
  error: 'must be a URL on this machine',
});

export const outageSchema = z.strictObject({
  fault: z.enum(['rate_limit', 'down']),
  count: z.int().min(0).max(10_000).default(1),
});
export type Outage = z.infer<typeof outageSchema>;
