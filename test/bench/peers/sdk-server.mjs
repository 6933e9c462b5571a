// An MCP server as the SDK's guide shows it. Given a database, it also meters each call.
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import Fastify from 'fastify';
import { z } from 'zod';
import { optionsFromParent, serveParent } from '../child.mjs';
import { fillerToolNames, READ_TOOL, TOOL_COUNT } from '../workload.mjs';
import { openMeter } from './usual-meter.mjs';

const { databaseUrl } = optionsFromParent();
const meter = databaseUrl ? openMeter(databaseUrl) : undefined;

// The SDK wants a new server for each request, but the schemas can be built once.
const tools = [READ_TOOL, ...fillerToolNames(TOOL_COUNT - 1)].map((name) => ({
  name,
  config: { description: 'Does nothing.', inputSchema: z.strictObject({ subject: z.string() }) },
  run: async (args, context) => {
    if (meter && !(await meter.charge(context.http.authInfo.extra, name, args))) {
      return { isError: true, content: [{ type: 'text', text: 'The balance is too low.' }] };
    }
    return { content: [{ type: 'text', text: JSON.stringify(args) }], structuredContent: args };
  },
}));

const handle = toNodeHandler(
  createMcpHandler(() => {
    const server = new McpServer({ name: 'peer', version: '1.0.0' });
    for (const { name, config, run } of tools) server.registerTool(name, config, run);
    return server;
  }),
);

const app = Fastify();
app.post('/mcp', async (request, reply) => {
  if (meter) {
    const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
    const key = await meter.findKey(token);
    if (!key) return reply.code(401).send();
    request.raw.auth = { token, clientId: key.id, scopes: [], extra: key };
  }
  reply.hijack();
  await handle(request.raw, reply.raw, request.body);
});

serveParent({
  url: await app.listen({ host: '127.0.0.1', port: 0 }),
  async stop() {
    await app.close();
    await meter?.close();
  },
});
