import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { EmulatorContext } from '../emulator.js';
import type { AppliedWrite } from '../memory.js';
import { EDITS } from './edits.js';
import { LISTINGS } from './listings.js';
import { NEW_ADS } from './new-ads.js';
import { badToken, type OAuth } from './oauth.js';
import { costOf, FAILURE_POINTS, Points } from './points.js';
import { Failure, parseParams } from './protocol.js';
import { type Client, PLATFORM, type World } from './world.js';

const METHODS = new Map(Object.entries({ ...LISTINGS, ...EDITS, ...NEW_ADS }));
const SERVICES = new Set([...METHODS.keys()].map((name) => name.split('.')[0]));
const envelopeSchema = z.strictObject({ method: z.string(), params: z.unknown() });

export type ServiceRoute = { Params: { version: string; service: string } };

export function bearerOf({ headers }: FastifyRequest): string {
  const token = /^Bearer (\S+)$/.exec(headers.authorization ?? '')?.[1];
  if (!token) throw new Failure(8000, 'The OAuth token is missing.');
  return token;
}

export function clientFor({ own, clients }: World, { headers }: FastifyRequest): Client {
  const login = headers['client-login'];
  const client = login === undefined ? own : clients.find((each) => each.login === login);
  if (client) return client;
  if (login === undefined) throw new Failure(8000, 'An agency must send the header Client-Login.');
  // Every seeded login ends in nine digits. Another user's gets 53, though the token is good.
  throw /-\d{9}$/.test(String(login)) ? badToken() : new Failure(8800, 'There is no such login.');
}

function agencysFirstClient(world: World, { headers }: FastifyRequest): Client {
  const [first] = world.clients;
  if (world.own || !first) throw new Failure(54, 'The user is not an agency.');
  if (headers['client-login']) throw new Failure(8000, 'This service takes no Client-Login.');
  return first;
}

export const isServed = ({ version, service }: ServiceRoute['Params']): boolean =>
  ['v5', 'v501'].includes(version) && SERVICES.has(service);

/** The JSON services: who may call, what it costs, and the faults. */
export class Services {
  private readonly points: Points;

  constructor(
    private readonly context: EmulatorContext,
    private readonly oauth: OAuth,
  ) {
    this.points = new Points(context.yandexDirect ?? {});
  }

  /** Undefined where a fault swallows the reply. */
  serve(request: FastifyRequest<ServiceRoute>, reply: FastifyReply): object | undefined {
    const { faults, memory, pageRows } = this.context;
    const { version, service } = request.params;
    const token = bearerOf(request);
    const world = this.oauth.worldOf(token);
    const client = (service === 'agencyclients' ? agencysFirstClient : clientFor)(world, request);
    const { method: name, params } = parseParams(envelopeSchema, request.body);
    const method = METHODS.get(`${service}.${name}`);
    if (!method) throw new Failure(55, `The sandbox does not serve ${service}.${name}.`);
    if (method.effect !== 'read' && world.own && client !== world.own) {
      throw new Failure(54, 'The representative may only read.');
    }
    reply.headers(this.points.spend(client, 0));
    this.points.require(client, method);

    const fault = method.effect === 'write' ? faults.take(PLATFORM) : undefined;
    if (fault === 'rate_limit') throw new Failure(506, 'At most five requests at once.');
    if (fault === 'expire_token') {
      this.oauth.expire(token);
      throw badToken();
    }
    const applied: AppliedWrite[] = [];
    let cost = FAILURE_POINTS;
    try {
      const result = method.run({ world, client, version, params, pageRows, applied });
      cost = costOf(method, result);
      if (method.effect !== 'read') memory.record(applied);
      if (!fault) return { result };
    } finally {
      reply.headers(this.points.spend(client, cost));
    }
    reply.hijack();
    if (fault === 'drop_reply_after_write') request.socket.destroy();
    return undefined;
  }
}
