import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll } from '@jest/globals';

export const toolOf = (name: string, properties: object = {}, extra: object = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: 'object', properties, required: Object.keys(properties).slice(0, 1) },
  ...extra,
});

/** A support desk's MCP server of the legacy era, with sessions, that can be made to misbehave. */
export class FakeUpstream {
  url = '';
  tools: object[] = [
    toolOf('refund', {
      amount: { type: 'number' },
      order: { type: 'string' },
      note: { type: 'string' },
    }),
    toolOf('fetch_page', { url: { type: 'string' } }, { annotations: { readOnlyHint: true } }),
  ];
  pageSize = 100;
  /** Every call that it ran. */
  readonly calls: { name: string; arguments: object; _meta: object; headers: object }[] = [];
  readonly headersSeen: object[] = [];
  readonly sessions = new Set<string>();
  /** Answers in place of the tool, after the call is counted. */
  onCall?: (response: ServerResponse, id: number) => unknown;

  private readonly server = createServer((request, response) => void this.serve(request, response));

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const { headers } = request;
    this.headersSeen.push(headers);
    // Generated input also aims channels at it, which may post anything.
    if (!headers['content-type']?.includes('json')) return response.writeHead(415).end();
    const { id, method, params } = JSON.parse(await text(request));
    const answer = (result: object) => FakeUpstream.send(response, { id, result });
    if (method === 'initialize') {
      const session = randomUUID();
      this.sessions.add(session);
      response.setHeader('mcp-session-id', session);
      const serverInfo = { name: 'desk', version: '1' };
      return answer({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo });
    }
    const session = headers['mcp-session-id'] as string;
    if (!this.sessions.has(session)) return response.writeHead(session ? 404 : 400).end();
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'tools/list') {
      const [from, to] = [0, this.pageSize].map((at) => at + Number(params.cursor ?? 0));
      const nextCursor = to < this.tools.length ? String(to) : undefined;
      return answer({ tools: this.tools.slice(from, to), nextCursor });
    }
    this.calls.push({ ...params, headers });
    if (this.onCall) return this.onCall(response, id);
    return answer({
      content: [{ type: 'text', text: 'Done' }],
      structuredContent: params.arguments,
    });
  }

  static send(response: ServerResponse, message: object) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`);
  }

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/mcp`;
    return this;
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}

/** Gives a way to start upstreams, which all stop after the file's tests. */
export function useUpstreams() {
  const started: FakeUpstream[] = [];
  afterAll(() => started.forEach((upstream) => upstream.stop()));
  return (settings: Partial<FakeUpstream> = {}) => {
    started.push(Object.assign(new FakeUpstream(), settings));
    return started.at(-1)!.start();
  };
}
