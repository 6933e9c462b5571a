import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import type { FastifyInstance } from 'fastify';
import { VERSION } from '../version.js';

const JSON_TYPE = 'application/json';
const METHODS = ['get', 'post', 'put', 'patch', 'delete'] as const;

const jsonRpc = { [JSON_TYPE]: { schema: { oneOf: [{ type: 'object' }, { type: 'array' }] } } };
const mcp = {
  tags: ['MCP'],
  description: 'Access: `api_key`. Streamable HTTP, without sessions.',
  requestBody: { required: true, content: jsonRpc },
  responses: {
    200: { description: 'The answer', content: { ...jsonRpc, 'text/event-stream': {} } },
    202: { description: 'A notification was taken' },
    default: { description: 'Refused, with a JSON-RPC error', content: jsonRpc },
  },
};

/** These sit on Fastify itself, where Nest's scanner does not look. */
const PATHS_OUTSIDE_NEST: OpenAPIObject['paths'] = {
  '/mcp': { post: { ...mcp, summary: 'The MCP endpoint', security: [{ apiKey: [] }] } },
  '/mcp/{key}': {
    post: {
      ...mcp,
      summary: 'The MCP endpoint, for a client that cannot send a header',
      parameters: [{ name: 'key', in: 'path', required: true, schema: { type: 'string' } }],
    },
  },
  '/openapi.json': {
    get: {
      summary: 'This document',
      description: 'Access: `public`.',
      responses: {
        200: { description: 'Done', content: { [JSON_TYPE]: { schema: { type: 'object' } } } },
      },
    },
  },
};

/** Nest gives all of a route's responses one media type, and a refusal has its own. */
function labelProblems({ paths }: OpenAPIObject): void {
  for (const path of Object.values(paths)) {
    for (const method of METHODS) {
      const refused = path[method]?.responses['default'];
      if (!refused || !('content' in refused)) continue;
      refused.content = { 'application/problem+json': { ...refused.content?.[JSON_TYPE] } };
    }
  }
}

function describe(app: NestFastifyApplication): OpenAPIObject {
  const about = new DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('Countersign')
    .setVersion(VERSION)
    .addBearerAuth({ type: 'http', description: "A member's access token." }, 'member')
    .addBearerAuth({ type: 'http', bearerFormat: 'API key' }, 'apiKey')
    .build();
  const document = SwaggerModule.createDocument(app, about);
  labelProblems(document);
  return { ...document, paths: { ...document.paths, ...PATHS_OUTSIDE_NEST } };
}

export function serveOpenApi(app: NestFastifyApplication, fastify: FastifyInstance): void {
  let document: OpenAPIObject | undefined;
  fastify.get(
    '/openapi.json',
    { config: { access: 'public' } },
    () => (document ??= describe(app)),
  );
}
