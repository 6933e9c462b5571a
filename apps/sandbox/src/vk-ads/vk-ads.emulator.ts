import { randomUUID } from 'node:crypto';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Emulator, EmulatorContext } from '../emulator.js';
import { acceptForms } from '../oauth.js';
import { plantSurge } from '../traffic.js';
import { addApiRoutes, PLATFORM, queryOf } from './api.routes.js';
import { Failure, failure, notFound } from './failure.js';
import { OAuth } from './oauth.js';
import { setPlanLimits, TIME_ZONE, type User, usersOf, type World } from './world.js';

const MICROS_PER_KOPECK = 10_000n;

const formOf = ({ body }: FastifyRequest): URLSearchParams =>
  body instanceof URLSearchParams ? body : new URLSearchParams();

const answer = (reply: FastifyReply, { status, headers, body }: Failure): FastifyReply =>
  reply.code(status).headers(headers).send(body);

function addPlumbing(app: FastifyInstance): void {
  acceptForms(app);
  app.addContentTypeParser('multipart/form-data', { parseAs: 'buffer' }, (_request, body, done) =>
    done(null, body),
  );
  app.addHook('onRequest', (_request, reply, done) => {
    reply.header('x-request-id', randomUUID());
    done();
  });
  app.setNotFoundHandler((_request, reply) => answer(reply, notFound()));
  app.setErrorHandler<FastifyError | Failure>((error, _request, reply) => {
    if (error instanceof Failure) return answer(reply, error);
    if (!error.statusCode) throw error;
    return answer(reply, failure(error.statusCode, 'bad_request', error.message));
  });
}

/** Where a plan's groups hold the budgets, it is its first group's that changes. */
function editBudget(worlds: Iterable<World>, campaignId: string, amountMicros: bigint): boolean {
  for (const user of [...worlds].flatMap(usersOf)) {
    const plan = user.plans.find(({ id }) => String(id) === campaignId);
    const group = plan && user.groups.find((each) => each.plan === plan);
    if (!plan || !group) continue;
    const field = group.budget_limit === null ? 'budget_limit_day' : 'budget_limit';
    const kopecks = Number(amountMicros / MICROS_PER_KOPECK);
    if (plan.autobidding_mode) setPlanLimits(user, plan, { [field]: kopecks });
    else group[field] = kopecks;
    return true;
  }
  return false;
}

export function vkAdsEmulator(context: EmulatorContext): Emulator {
  const worlds = context.memory.worlds<World>(PLATFORM);
  const oauth = new OAuth(worlds, context);
  const users = (): User[] => [...worlds.values()].flatMap(usersOf);
  return {
    platform: PLATFORM,
    routes(app, _options, done) {
      addPlumbing(app);
      app.get('/hq/settings/access', (request, reply) =>
        reply.redirect(oauth.consent(queryOf(request))),
      );
      app.post('/api/v2/oauth2/token.json', (request) => oauth.grant(formOf(request)));
      app.post('/api/v2/oauth2/token/delete.json', (request, reply) => {
        oauth.deleteTokens(formOf(request));
        return reply.code(204).send();
      });
      addApiRoutes(app, oauth, context);
      done();
    },
    plantSpike(campaignId, times) {
      const banners = users().flatMap((user) => user.banners);
      const own = banners.filter(({ group }) => String(group.plan.id) === campaignId);
      return plantSurge(own, TIME_ZONE, times);
    },
    setFunds(accountId, micros) {
      const user = users().find(({ id }) => String(id) === accountId);
      if (user) user.balanceKopecks = Number(micros / MICROS_PER_KOPECK);
      return user !== undefined;
    },
    editBudget: (campaignId, amountMicros) => editBudget(worlds.values(), campaignId, amountMicros),
  };
}
