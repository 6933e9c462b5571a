import { randomBytes } from 'node:crypto';
import type { FastifyError, FastifyInstance, FastifyReply } from 'fastify';
import { isInteger, parse, stringify } from 'lossless-json';
import { z } from 'zod';
import type { Emulator, EmulatorContext } from '../emulator.js';
import { acceptForms } from '../oauth.js';
import { plantSurge } from '../traffic.js';
import { readSharedAccounts } from './live.js';
import { OAuth, OAuthFailure } from './oauth.js';
import { Failure, parseParams } from './protocol.js';
import { Reports } from './reports.js';
import { bearerOf, clientFor, isServed, type ServiceRoute, Services } from './services.js';
import { setBudget } from './strategies.js';
import { type Client, listed, PLATFORM, type World } from './world.js';

const JSON_TYPE = 'application/json; charset=utf-8';
const liveSchema = z.object({ method: z.string(), token: z.string(), param: z.unknown() });

/** Each of the three APIs has its own shape of error. */
function sendFailure(reply: FastifyReply, { code, message, detail }: Failure): FastifyReply {
  const path = reply.request.routeOptions.url ?? '';
  reply.type(JSON_TYPE);
  if (path.includes('/live/'))
    return reply.send({ error_code: code, error_str: message, error_detail: detail });
  const isReport = path.endsWith('/reports');
  const error = {
    request_id: reply.getHeader('RequestId'),
    error_code: isReport ? String(code) : code,
    error_string: message,
    error_detail: detail,
  };
  return reply.code(isReport ? 400 : 200).send({ error });
}

function addPlumbing(app: FastifyInstance): void {
  acceptForms(app);
  app.removeContentTypeParser('application/json');
  app.addContentTypeParser('application/json', { parseAs: 'string' }, (_request, body, done) => {
    try {
      done(
        null,
        parse(String(body), null, (digits) =>
          isInteger(digits) ? BigInt(digits) : Number(digits),
        ),
      );
    } catch {
      done(new Failure(8000, 'The body is not JSON.'));
    }
  });
  app.addHook('onRequest', (_request, reply, done) => {
    reply.header('RequestId', String(10n ** 18n + (randomBytes(8).readBigUInt64BE() >> 2n)));
    done();
  });
  app.setErrorHandler<FastifyError | Failure | OAuthFailure>((error, _request, reply) => {
    if (error instanceof Failure) return sendFailure(reply, error);
    if (error instanceof OAuthFailure) {
      return reply.code(400).send({ error: error.error, error_description: error.message });
    }
    if (!error.statusCode) throw error;
    return sendFailure(reply, new Failure(8000, error.message));
  });
}

function addRoutes(app: FastifyInstance, oauth: OAuth, context: EmulatorContext): void {
  const services = new Services(context, oauth);
  const reports = new Reports(context.yandexDirect ?? {});

  app.get<{ Querystring: Record<string, string> }>('/authorize', ({ query }, reply) =>
    reply.redirect(oauth.authorize(new URLSearchParams(query))),
  );
  app.post('/token', ({ body, headers }) =>
    oauth.token(
      body instanceof URLSearchParams ? body : new URLSearchParams(),
      headers.authorization,
    ),
  );
  app.post('/json/:version/reports', (request, reply) => {
    const client = clientFor(oauth.worldOf(bearerOf(request)), request);
    const { status, headers, text } = reports.serve(client, request.body, request.headers);
    return reply.code(status).headers(headers).send(text);
  });
  app.post<ServiceRoute>('/json/:version/:service', (request, reply) => {
    if (!isServed(request.params)) return reply.code(404).send({});
    const body = services.serve(request, reply);
    return body && reply.type(JSON_TYPE).send(stringify(body));
  });
  app.post('/live/v4/json/', (request, reply) => {
    const { method, token, param } = parseParams(liveSchema, request.body, 71);
    const world = oauth.worldOf(token);
    if (method !== 'AccountManagement')
      throw new Failure(55, `The sandbox does not serve ${method}.`);
    return reply.type(JSON_TYPE).send(stringify({ data: readSharedAccounts(world, param) }));
  });
}

export function yandexDirectEmulator(context: EmulatorContext): Emulator {
  const worlds = context.memory.worlds<World>(PLATFORM);
  const clients = (): Client[] => [...worlds.values()].flatMap((world) => world.clients);
  return {
    platform: PLATFORM,
    routes(app, _options, done) {
      addPlumbing(app);
      addRoutes(app, new OAuth(worlds, context.extraCampaigns), context);
      done();
    },
    plantSpike(campaignId, times) {
      const campaigns = clients().flatMap((client) => client.campaigns);
      const groups = campaigns.find(({ id }) => String(id) === campaignId)?.groups ?? [];
      return plantSurge(
        groups.flatMap(({ keywords }) => keywords),
        'Europe/Moscow',
        times,
      );
    },
    setFunds(accountId, micros) {
      const client = clients().find(({ id }) => String(id) === accountId);
      if (client) client.sharedBalance = (Number(micros) / 1e6).toFixed(2);
      return client !== undefined;
    },
    editBudget(campaignId, amountMicros) {
      const campaign = listed(clients()).find(({ id }) => String(id) === campaignId);
      return campaign !== undefined && setBudget(campaign.strategy, amountMicros);
    },
  };
}
