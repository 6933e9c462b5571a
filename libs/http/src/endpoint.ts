import { applyDecorators, Header, HttpCode } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth, ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyInstance } from 'fastify';
import type { z } from 'zod';
import type { Permission } from '#libs/kernel';
import { PRIVATE_HEADERS, problemSchema } from './problem.js';

/** Who may call a route: anyone, an agent with an API key, or a member with a permission. */
export type Access = 'public' | 'api_key' | Permission;

declare module 'fastify' {
  interface FastifyContextConfig {
    access?: Access;
    admitsDecisionToken?: boolean;
    admitsLimited?: boolean;
    takesForm?: boolean;
  }
  interface FastifyRequest {
    /** The body as it was sent, which is what a signature covers. */
    rawBody: string;
  }
}

interface EndpointOptions {
  readonly access: Access;
  readonly admitsDecisionToken?: boolean;
  /** It keeps to `reachOf` its caller. Without this, a member limited to clients is refused. */
  readonly admitsLimited?: boolean;
  readonly takesForm?: boolean;
  readonly summary: string;
  /** Without one, the route answers 204. */
  readonly response?: z.ZodType;
  readonly status?: number;
}

/** Declares a route's permission and documents it. The server refuses a route without one. */
export function Endpoint(options: EndpointOptions): MethodDecorator {
  const { access, admitsDecisionToken, admitsLimited, takesForm, summary, response, status } =
    options;
  const tokens = admitsDecisionToken ? ' A decision token will do.' : '';
  const limits = admitsLimited ? ' A member limited to clients gets only theirs.' : '';
  const successStatus = status ?? (response ? 200 : 204);
  return applyDecorators(
    RouteConfig({ access, admitsDecisionToken, admitsLimited, takesForm }),
    HttpCode(successStatus),
    ...Object.entries(PRIVATE_HEADERS).map(([name, value]) => Header(name, value)),
    ApiOperation({ summary, description: `Access: \`${access}\`.${tokens}${limits}` }),
    ApiResponse({ status: successStatus, description: 'Done', standardSchema: response }),
    ApiResponse({ status: 'default', description: 'Refused', standardSchema: problemSchema }),
    ...(access === 'public' ? [] : [ApiBearerAuth(access === 'api_key' ? 'apiKey' : 'member')]),
  );
}

/** Stops the server from starting with a route that says nothing of who may call it. */
export function requireDeclaredAccess(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', ({ method, url, config }) => {
    if (!config?.access) throw new Error(`The route ${String(method)} ${url} declares no access`);
  });
}
