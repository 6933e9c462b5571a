import { STATUS_CODES } from 'node:http';
import {
  type ArgumentsHost,
  Catch,
  type ExceptionFilter,
  HttpException,
  Logger,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Refusal, RefusalError } from '#libs/kernel';

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    code: z.string(),
    detail: z.string(),
    choices: z.array(z.object({ id: z.string(), name: z.string() })).optional(),
  })
  .meta({ id: 'Problem' });

/** Replies hold tokens and tenants' data, and text that an agent wrote. */
export const PRIVATE_HEADERS = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };

export const MAX_BODY_BYTES = 1024 * 1024;

const SERVER_FAULT = new Refusal(
  500,
  'internal_error',
  'The server failed. Try again; if it keeps failing, tell the operator.',
);

// The framework's own messages for these may repeat the URL, which can hold an API key.
const FRAMEWORK_REFUSALS: Record<number, Refusal> = {
  404: new Refusal(404, 'route_not_found', 'There is no such route. See /openapi.json.'),
  413: new Refusal(413, 'body_too_large', 'The request body is larger than 1 MiB.'),
  415: new Refusal(415, 'not_json', 'Send the body as JSON, with Content-Type: application/json.'),
};

function statusOf(error: unknown): number {
  if (error instanceof HttpException) return error.getStatus();
  return error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 500;
}

/** What a caller may be told of an error. Server faults are logged, and their text is withheld. */
export function refusalFor(error: unknown): Refusal {
  if (error instanceof RefusalError) {
    if (error.cause) new Logger('Requests').error({ msg: error.message, error: error.cause });
    return error.refusal;
  }
  const status = statusOf(error);
  if (status < 500 && error instanceof Error) {
    return FRAMEWORK_REFUSALS[status] ?? new Refusal(status, 'invalid_input', error.message);
  }
  new Logger('Requests').error({ msg: 'Request failed', error });
  return SERVER_FAULT;
}

export const refusalHeaders = ({ status, retryAfterSeconds }: Refusal): Record<string, string> => ({
  ...PRIVATE_HEADERS,
  ...(status === 401 && { 'www-authenticate': 'Bearer' }),
  ...(retryAfterSeconds !== undefined && { 'retry-after': String(retryAfterSeconds) }),
});

/** In the form of RFC 9457. */
export function problemOf({ status, code, message: detail, choices }: Refusal): object {
  return { type: 'about:blank', title: STATUS_CODES[status], status, code, detail, choices };
}

export function sendProblem(reply: FastifyReply, refusal: Refusal): FastifyReply {
  return reply
    .status(refusal.status)
    .headers(refusalHeaders(refusal))
    .type('application/problem+json')
    .send(problemOf(refusal));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<FastifyReply>(), refusalFor(error));
  }
}

export const bearerToken = (request: FastifyRequest): string | undefined =>
  /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
