import type { IncomingHttpHeaders } from 'node:http';
import {
  classifyInboundRequest,
  type JSONRPCRequest,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import { isRecord } from '#libs/kernel';

export const MODERN_REVISION = '2026-07-28';

export interface PlainCall {
  readonly era: 'legacy' | 'modern';
  readonly request: JSONRPCRequest;
}

type Frame = { readonly version: string | null; readonly meta: unknown };

function eraOf({ version, meta }: Frame): PlainCall['era'] | 'neither' {
  const body = { jsonrpc: '2.0', id: 0, method: 'tools/call', params: { _meta: meta } };
  const protocolVersionHeader = version ?? undefined;
  const route = classifyInboundRequest({ httpMethod: 'POST', protocolVersionHeader, body });
  if (route.kind === 'modern') return version === MODERN_REVISION ? 'modern' : 'neither';
  const isSupported = version === null || SUPPORTED_PROTOCOL_VERSIONS.includes(version);
  return isSupported && route.kind === 'legacy' && route.reason === 'no-claim'
    ? 'legacy'
    : 'neither';
}

// Classifying is slow, and a client's calls differ only in their id, tool and arguments.
const erasByFrame = new LRUCache<string, ReturnType<typeof eraOf>, Frame>({
  maxSize: 1_000_000,
  sizeCalculation: (_era, key) => key.length,
  memoMethod: (_key, _stale, { context }) => eraOf(context),
});

/**
 * Recognises one `tools/call` whose headers are all in order. It refuses nothing: whatever it does
 * not recognise goes to the SDK's own handler, which knows every protocol error.
 */
export function asPlainCall(headers: IncomingHttpHeaders, body: unknown): PlainCall | undefined {
  if (!isRecord(body)) return undefined;
  const { jsonrpc, id, method, params } = body;
  if (jsonrpc !== '2.0' || Object.keys(body).length !== 4) return undefined;
  const hasId = typeof id === 'string' || Number.isSafeInteger(id);
  if (method !== 'tools/call' || !hasId || !isRecord(params)) return undefined;
  const version = (headers['mcp-protocol-version'] as string | undefined) ?? null;
  const frame: Frame = { version, meta: params['_meta'] };
  const era = erasByFrame.memo(JSON.stringify(frame), { context: frame });
  const namesAgree = headers['mcp-method'] === method && headers['mcp-name'] === params['name'];
  const isInOrder = era === 'legacy' || (era === 'modern' && namesAgree);
  return isInOrder ? { era, request: body as JSONRPCRequest } : undefined;
}
