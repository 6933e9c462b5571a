import { randomBytes } from 'node:crypto';
import type { FastifyError, FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Emulator, EmulatorContext } from '../emulator.js';
import { acceptForms } from '../oauth.js';
import { plantSurge } from '../traffic.js';
import { Failure, invalid } from './failure.js';
import { reachCustomer } from './hierarchy.js';
import { checkMutate } from './mutate.js';
import { OAuth, type Session, tokenExpired } from './oauth.js';
import { search } from './search.js';
import type { Campaign, Customer } from './world.js';

const PLATFORM = 'google_ads';
const LIVE_VERSIONS = ['v23', 'v24', 'v25', 'v26'];

type Route = { Params: { version: string; customerId: string; call: string } };

const rateLimited = (): Failure =>
  new Failure(429, 'Too many requests. Retry in 1 second.', {
    errorCode: { quotaError: 'RESOURCE_TEMPORARILY_EXHAUSTED' },
    details: {
      quotaErrorDetails: {
        rateScope: 'ACCOUNT',
        rateName: 'Requests per account',
        retryDelay: '1s',
      },
    },
  });

function authenticate(oauth: OAuth, { params, headers }: FastifyRequest<Route>): Session {
  if (!LIVE_VERSIONS.includes(params.version)) {
    throw invalid(
      'requestError',
      'UNSUPPORTED_VERSION',
      `Version ${params.version} is deprecated.`,
    );
  }
  if (headers['developer-token'] === '') {
    throw invalid(
      'requestError',
      'DEVELOPER_TOKEN_PARAMETER_MISSING',
      'The developer token is missing.',
    );
  }
  return oauth.authenticate(headers.authorization);
}

function serveCall(
  { faults, memory, pageRows }: EmulatorContext,
  session: Session,
  request: FastifyRequest<Route>,
  reply: FastifyReply,
): object | undefined {
  const { version, customerId, call } = request.params;
  const loginId = request.headers['login-customer-id']?.toString();
  const customer = reachCustomer(session.world, customerId, loginId);
  if (call === 'googleAds:search') return search(customer, request.body, pageRows);

  const { operations, validateOnly, answer } = checkMutate(customer, version, call, request.body);
  if (validateOnly) return answer;

  const fault = faults.take(PLATFORM);
  if (fault === 'rate_limit') throw rateLimited();
  if (fault === 'expire_token') {
    session.expiresAtMs = 0;
    throw tokenExpired();
  }
  for (const update of operations) update.apply();
  memory.record(
    operations.map(({ operation, targetId, resourceName, budgetMicros }) => ({
      platform: PLATFORM,
      operation,
      targetId: String(targetId),
      resourceName,
      budgetMicros,
    })),
  );
  if (!fault) return answer;
  reply.hijack();
  if (fault === 'drop_reply_after_write') request.socket.destroy();
  return undefined;
}

function addRoutes(app: FastifyInstance, oauth: OAuth, context: EmulatorContext): void {
  acceptForms(app);
  app.addHook('onRequest', (_request, reply, done) => {
    reply.header('request-id', randomBytes(16).toString('base64url'));
    done();
  });
  app.setErrorHandler<FastifyError | Failure, Route>((error, request, reply) => {
    if (!(error instanceof Failure) && !error.statusCode) throw error;
    const failure = error instanceof Failure ? error : new Failure(400, error.message);
    const requestId = String(reply.getHeader('request-id'));
    return reply.code(failure.status).send(failure.toBody(request.params.version, requestId));
  });

  app.get<{ Querystring: Record<string, string> }>('/o/oauth2/v2/auth', ({ query }, reply) =>
    reply.redirect(oauth.consent(new URLSearchParams(query))),
  );
  for (const step of ['token', 'revoke'] as const) {
    app.post(`/${step}`, ({ body: form }, reply) => {
      const { status, body } = oauth[step](
        form instanceof URLSearchParams ? form : new URLSearchParams(),
      );
      return reply.code(status).send(body);
    });
  }
  app.get<Route>('/:version/customers::listAccessibleCustomers', (request) => ({
    resourceNames: authenticate(oauth, request).world.direct.map(({ id }) => `customers/${id}`),
  }));
  app.post<Route>('/:version/customers/:customerId/:call', (request, reply) =>
    serveCall(context, authenticate(oauth, request), request, reply),
  );
}

export function googleAdsEmulator(context: EmulatorContext): Emulator {
  const oauth = new OAuth(context.memory.worlds(PLATFORM), context.extraCampaigns);
  const customers = (): Customer[] =>
    [...oauth.worlds.values()].flatMap((world) => world.customers);
  const campaignOf = (campaignId: string): Campaign | undefined =>
    customers()
      .flatMap((customer) => customer.campaigns)
      .find(({ id }) => String(id) === campaignId);
  return {
    platform: PLATFORM,
    routes(app, _options, done) {
      addRoutes(app, oauth, context);
      done();
    },
    editBudget(campaignId, amountMicros) {
      const campaign = campaignOf(campaignId);
      if (campaign) campaign.budget.micros = amountMicros;
      return campaign !== undefined;
    },
    plantSpike(campaignId, times) {
      const campaign = campaignOf(campaignId);
      const customer = campaign && customers().find((each) => each.campaigns.includes(campaign));
      if (!campaign || !customer) return false;
      const keywords = campaign.groups.flatMap((group) => group.keywords);
      return plantSurge([campaign, ...keywords], customer.timeZone, times);
    },
    setFunds(accountId, micros) {
      const customer = customers().find(({ id }) => String(id) === accountId);
      if (!customer) return false;
      const servedMicros = customer.spendingLimit?.servedMicros ?? 0n;
      customer.spendingLimit = { limitMicros: servedMicros + micros, servedMicros };
      return true;
    },
    rename(campaignId, name) {
      const campaign = campaignOf(campaignId);
      if (campaign) campaign.name = name;
      return campaign !== undefined;
    },
  };
}
