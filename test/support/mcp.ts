import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';

export const LEGACY = '2025-11-25';
export const MODERN = '2026-07-28';

export interface Wire {
  headers?: Record<string, string | undefined>;
  /** A string is sent as it is. */
  body?: unknown;
  method?: string;
}

/** Unlike `fetch`, it sends any Host header. An event stream is read into its messages. */
export function sendRaw(url: string, { headers, body, method = 'POST' }: Wire) {
  const payload = typeof body === 'string' ? body : (JSON.stringify(body) ?? '');
  const given = Object.entries({
    'content-type': 'application/json',
    'content-length': String(Buffer.byteLength(payload)),
    ...headers,
  }).filter(([, value]) => value !== undefined);
  return new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method, headers: Object.fromEntries(given), agent: false }, resolve)
      .on('error', reject)
      .end(payload);
  }).then(async (response) => {
    const content = await text(response);
    const isStream = response.headers['content-type']?.startsWith('text/event-stream');
    const texts = isStream ? [...content.matchAll(/^data: (.+)$/gm)].map((m) => m[1]!) : [content];
    const messages = texts.filter(Boolean).flatMap((each) => JSON.parse(each));
    return { status: response.statusCode!, headers: response.headers, messages, body: messages[0] };
  });
}

export const legacy = (method: string, params?: object, id: unknown = 1) => ({
  headers: { 'mcp-protocol-version': LEGACY },
  body: { jsonrpc: '2.0', id, method, params },
});

export const modern = (
  method: string,
  params: { name?: string } & object = {},
  id: unknown = 1,
) => ({
  headers: { 'mcp-protocol-version': MODERN, 'mcp-method': method, 'mcp-name': params.name },
  body: {
    jsonrpc: '2.0',
    id,
    method,
    params: {
      _meta: {
        'io.modelcontextprotocol/protocolVersion': MODERN,
        'io.modelcontextprotocol/clientCapabilities': {},
      },
      ...params,
    },
  },
});

export const withHeaders = (wire: Wire, headers: Wire['headers']): Wire => ({
  ...wire,
  headers: { ...wire.headers, ...headers },
});

type Call = (name: string, args?: unknown, id?: unknown) => Wire;

const legacyCall: Call = (name, args, id) => legacy('tools/call', { name, arguments: args }, id);
const modernCall: Call = (name, args, id) =>
  modern('tools/call', { name, arguments: args } as object, id);

/** The same call by each road. A batch or an encoded name is not plain, so the SDK's handler takes it. */
export const ROADS = {
  'legacy, shared server': legacyCall,
  'modern, shared server': modernCall,
  'legacy, SDK handler': (...call) => ({
    ...legacyCall(...call),
    body: [legacyCall(...call).body],
  }),
  'modern, SDK handler': (...call) =>
    withHeaders(modernCall(...call), { 'mcp-name': `=?base64?${btoa(call[0])}?=` }),
} satisfies Record<string, Call>;

export const sendMcp = ({ url, token }: { url: string; token?: string }, wire: Wire) =>
  sendRaw(`${url}/mcp`, withHeaders(wire, { authorization: token && `Bearer ${token}` }));

/** The JSON-RPC result of one call. */
export const callMcp = async (
  agent: { url: string; token: string },
  name: string,
  args?: unknown,
) => (await sendMcp(agent, legacyCall(name, args))).body.result;
