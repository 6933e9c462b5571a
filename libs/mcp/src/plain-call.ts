import type { IncomingHttpHeaders } from 'node:http';
import {
  classifyInboundRequest,
  type JSONRPCRequest,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { isRecord } from '#libs/kernel';

export const MODERN_REVISION = '2026-07-28';

export interface PlainCall {
  readonly era: 'legacy' | 'modern';
  readonly request: JSONRPCRequest;
}

/**
 * Recognises one `tools/call` whose headers are all in order. It refuses nothing: whatever it does
 * not recognise goes to the SDK's own handler, which knows every protocol error.
 */
export function asPlainCall(headers: IncomingHttpHeaders, body: unknown): PlainCall | undefined {
  if (!isRecord(body) || body['method'] !== 'tools/call' || !('id' in body)) return undefined;
  const request = body as JSONRPCRequest;
  const version = headers['mcp-protocol-version'] as string | undefined;
  const route = classifyInboundRequest({
    httpMethod: 'POST',
    protocolVersionHeader: version,
    body,
  });
  if (route.kind === 'legacy') {
    const isSupported = version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(version);
    return isSupported && route.reason === 'no-claim' ? { era: 'legacy', request } : undefined;
  }
  const isInOrder =
    route.kind === 'modern' &&
    version === MODERN_REVISION &&
    headers['mcp-method'] === request.method &&
    headers['mcp-name'] === request.params?.['name'];
  return isInOrder ? { era: 'modern', request } : undefined;
}
