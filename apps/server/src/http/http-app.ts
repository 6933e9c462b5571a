import { randomUUID } from 'node:crypto';
import type { DynamicModule, LoggerService } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import {
  InputPipe,
  MAX_BODY_BYTES,
  ProblemFilter,
  requireDeclaredAccess,
  sendProblem,
} from '#libs/http';
import { invalidInput } from '#libs/kernel';
import { acceptBodies } from './bodies.js';
import { serveConsole } from './console.js';
import { serveOpenApi } from './openapi.js';

const BAD_URL = invalidInput('The URL is malformed, or a part of it is too long.');

export async function createHttpApp(
  module: DynamicModule,
  logger: LoggerService,
  trustProxy: string | undefined,
): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    trustProxy,
    bodyLimit: MAX_BODY_BYTES,
    skipMiddie: true,
    genReqId: () => randomUUID(),
    routerOptions: { maxParamLength: 200, ignoreTrailingSlash: true },
    frameworkErrors: (_error: FastifyError, _request: FastifyRequest, reply: FastifyReply) =>
      void sendProblem(reply, BAD_URL),
  });
  const fastify = adapter.getInstance<FastifyInstance>();
  requireDeclaredAccess(fastify);
  acceptBodies(fastify);
  const app = await NestFactory.create<NestFastifyApplication>(module, adapter, {
    logger,
    bodyParser: false,
    abortOnError: false,
  });
  app.useGlobalPipes(new InputPipe()).useGlobalFilters(new ProblemFilter());
  serveOpenApi(app, fastify);
  await serveConsole(fastify);
  await app.init();
  await fastify.ready();
  return app;
}
