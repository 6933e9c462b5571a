import {
  createMcpHandler,
  localhostAllowedHostnames,
  type McpHttpHandler,
  ProtocolErrorCode,
  validateHostHeader,
  validateOriginHeader,
} from '@modelcontextprotocol/server';
import { Injectable, Logger, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { CommandBus } from '@nestjs/cqrs';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import { ToolCatalog } from '#libs/gate';
import { bearerToken, refusalFor, refusalHeaders } from '#libs/http';
import { type AgentCaller, ApiKeys, isApiKey } from '#libs/identity';
import { orThrow, Refusal } from '#libs/kernel';
import { AccessTokens } from '#libs/oauth';
import { INVALID_REQUEST, whyMalformed } from './malformed.js';
import { McpOptions } from './mcp.options.js';
import { asPlainCall, MODERN_REVISION, type PlainCall } from './plain-call.js';
import { SharedTransport } from './shared-transport.js';
import { authInfoFor, type Exchange, toolServer, type ToolServerParts } from './tool-server.js';

type McpRequest = FastifyRequest<{ Params: { key?: string } }>;

const SERVER_ERROR = -32_000;
const PATHS = ['/mcp', '/mcp/:key'];
const POST_ONLY = new Refusal(405, 'post_only', 'This endpoint keeps no sessions. Use POST.');
const FOREIGN_HOST = new Refusal(
  403,
  'host_not_allowed',
  "The request's Host or Origin is not this server's. The operator sets it with PUBLIC_URL.",
);

function rpcCodeOf({ status, code }: Refusal): number {
  if (code === INVALID_REQUEST) return ProtocolErrorCode.InvalidRequest;
  // Any other 400 is the body parser's.
  if (status === 400) return ProtocolErrorCode.ParseError;
  return status === 500 ? ProtocolErrorCode.InternalError : SERVER_ERROR;
}

function sendError(reply: FastifyReply, refusal: Refusal, challenge?: string): FastifyReply {
  if (refusal === POST_ONLY) reply.header('allow', 'POST');
  const error = { code: rpcCodeOf(refusal), message: `${refusal.code}: ${refusal.message}` };
  return reply
    .status(refusal.status)
    .headers({ ...refusalHeaders(refusal), ...(challenge && { 'www-authenticate': challenge }) })
    .send({ jsonrpc: '2.0', id: null, error });
}

/** Serves both protocol eras at one URL, statelessly. It sits on Fastify, outside Nest's router. */
@Injectable()
export class McpEndpoint implements OnModuleInit, OnModuleDestroy {
  private readonly parts: ToolServerParts;
  private readonly sdkHandler: McpHttpHandler;
  private readonly shared = {
    legacy: new SharedTransport({ era: 'legacy' }),
    modern: new SharedTransport({ era: 'modern', revision: MODERN_REVISION }),
  };
  // Checking a header parses a URL, and nearly every request carries the same pair.
  private readonly allowedPairs = new LRUCache<string, true>({ max: 100 });

  constructor(
    commands: CommandBus,
    catalog: ToolCatalog,
    private readonly apiKeys: ApiKeys,
    private readonly accessTokens: AccessTokens,
    private readonly options: McpOptions,
    private readonly host: HttpAdapterHost,
  ) {
    const logger = new Logger('MCP');
    this.parts = { commands, catalog, version: options.version };
    this.sdkHandler = createMcpHandler(() => toolServer(this.parts), {
      onerror: (error) => logger.warn(error.message.slice(0, 500)),
    });
  }

  async onModuleInit(): Promise<void> {
    await this.shared.legacy.serve(toolServer(this.parts));
    // A server takes on its transport's era only if it lists that revision, and by default none does.
    await this.shared.modern.serve(toolServer(this.parts, [MODERN_REVISION]));
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    for (const url of PATHS) {
      fastify.route({
        url,
        method: fastify.supportedMethods,
        config: { access: 'api_key' },
        errorHandler: (error, request, reply) => {
          const refusal = this.explain(error, request);
          void sendError(reply, refusal, this.challengeFor(request as McpRequest, refusal));
        },
        handler: (request, reply) => this.serve(request as McpRequest, reply),
      });
    }
  }

  onModuleDestroy(): Promise<void> {
    return this.sdkHandler.close();
  }

  private async serve(request: McpRequest, reply: FastifyReply): Promise<unknown> {
    orThrow(this.whyNotServed(request));
    const exchange: Exchange = { caller: orThrow(await this.identify(request)) };
    const authInfo = authInfoFor(exchange);

    const call = asPlainCall(request.headers, request.body);
    if (call && !this.mayReportProgress(call.request.params)) {
      // The call's own decision checks the key, so there is no need to read it first.
      const response = await this.shared[call.era].exchange(call.request, authInfo);
      orThrow(exchange.unauthorized);
      // The SDK refuses a malformed call before there is any decision.
      if ('error' in response) orThrow(await this.apiKeys.check(exchange.caller));
      return response;
    }
    orThrow(await this.apiKeys.check(exchange.caller));
    orThrow(whyMalformed(request.body));
    const parsedBody = request.body ?? null;
    return this.sdkHandler.fetch(this.toWebRequest(request, reply), { authInfo, parsedBody });
  }

  private identify(request: McpRequest): Promise<AgentCaller | Refusal> {
    const secret = request.params.key || bearerToken(request);
    return secret && !isApiKey(secret) && !request.params.key
      ? this.accessTokens.identify(secret, request.id)
      : this.apiKeys.identify(secret, request.id);
  }

  /** A client that was given a key is not invited to sign in: it would hide that the key is wrong. */
  private challengeFor(request: McpRequest, { status }: Refusal): string | undefined {
    const token = bearerToken(request);
    if (status !== 401 || request.params.key || (token && isApiKey(token))) return undefined;
    return this.accessTokens.challenge(token !== undefined);
  }

  /** Progress needs an event stream, which only the SDK's handler gives. Built-in tools report none. */
  private mayReportProgress(params: PlainCall['request']['params']): boolean {
    return (
      params?.['_meta']?.progressToken !== undefined &&
      !this.parts.catalog.find(String(params['name']))
    );
  }

  private whyNotServed(request: FastifyRequest): Refusal | undefined {
    if (!this.isOwnHost(request)) return FOREIGN_HOST;
    return request.method === 'POST' ? undefined : POST_ONLY;
  }

  private explain(error: unknown, request: FastifyRequest): Refusal {
    // A plain call is spared this check until it has overflowed the SDK's stack.
    const malformed = error instanceof RangeError ? whyMalformed(request.body) : undefined;
    // The body is parsed before `serve` runs, and its faults must not hide the graver ones.
    return this.whyNotServed(request) ?? malformed ?? refusalFor(error);
  }

  private toWebRequest({ headers }: McpRequest, reply: FastifyReply): Request {
    const closed = new AbortController();
    reply.raw.once('close', () => closed.abort());
    const protocolHeaders = Object.entries(headers).filter(([name]) => name.startsWith('mcp-'));
    return new Request(`${this.options.publicUrl}/mcp`, {
      method: 'POST',
      signal: closed.signal,
      headers: [
        ...protocolHeaders.map(([name, value]): [string, string] => [name, String(value)]),
        ['content-type', 'application/json'],
        // The SDK insists on both, which plain HTTP clients do not send.
        ['accept', 'application/json, text/event-stream'],
      ],
    });
  }

  /** Stops a web page from reaching a local server by DNS rebinding. */
  private isOwnHost({ headers: { host, origin } }: FastifyRequest): boolean {
    const pair = `${host}\n${origin ?? ''}`;
    if (this.allowedPairs.has(pair)) return true;
    const allowed = [new URL(this.options.publicUrl).hostname, ...localhostAllowedHostnames()];
    const isOwn = validateHostHeader(host, allowed).ok && validateOriginHeader(origin, allowed).ok;
    if (isOwn) this.allowedPairs.set(pair, true);
    return isOwn;
  }
}
