import { lookup } from 'node:dns/promises';
import type { Socket } from 'node:net';
import { Agent, type buildConnector, type Dispatcher, request } from 'undici';
import { guardedConnector, type Resolver } from './guarded-connector.js';
import { OutboundError } from './outbound-error.js';

const DEFAULT_TIMEOUT_MS = 30_000;
export const DEFAULT_MAX_BYTES = 4 * 1024 * 1024;
const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const BODILESS = new Set([204, 205, 304]);
// Any other header may be a credential.
const SAFE_FOR_ANY_ORIGIN = new Set(['accept', 'content-type']);

interface OutboundOptions {
  /** Private ranges, as CIDR, that may be reached all the same. */
  readonly allowedRanges?: readonly string[];
  readonly resolve?: Resolver;
}

export interface OutboundInit extends Pick<RequestInit, 'method' | 'headers' | 'signal'> {
  readonly body?: string;
  readonly redirect?: RequestInit['redirect'] | 'same-origin';
  /** For the whole exchange, to the last byte of the answer. */
  readonly timeoutMs?: number;
  readonly maxBytes?: number;
  /** Asked once the connection is ready. If it says no, nothing is written. */
  readonly maySend?: () => boolean;
}

export interface OutboundReply {
  readonly status: number;
  readonly headers: Reply['headers'];
  /** Read it to the end, or discard it. */
  readonly body: AsyncGenerator<Buffer, void>;
  discard(): void;
}

interface Endpoint {
  readonly hostname: string;
  readonly port: number;
  readonly isTls: boolean;
}

type Reply = Dispatcher.ResponseData;

const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

/** Undici writes the request's head together with the first piece of its body. */
async function* whenAllowed(body: string, maySend: () => boolean): AsyncGenerator<Buffer> {
  if (!maySend()) throw new OutboundError('withheld');
  yield Buffer.from(body);
}

const explained = (cause: unknown): OutboundError =>
  cause instanceof OutboundError ? cause : new OutboundError('broken', { cause });

async function* bounded(body: Reply['body'], maxBytes: number): OutboundReply['body'] {
  let bytes = 0;
  try {
    for await (const piece of body as AsyncIterable<Buffer>) {
      bytes += piece.length;
      if (bytes > maxBytes) throw new OutboundError('too_large');
      yield piece;
    }
  } catch (error) {
    throw explained(error);
  }
}

const streamOf = (reply: OutboundReply): ReadableStream<Uint8Array> =>
  new ReadableStream({
    async pull(stream) {
      const piece = await reply.body.next();
      return piece.done ? stream.close() : stream.enqueue(piece.value);
    },
    cancel: () => reply.discard(),
  });

/** The only way to a URL that a tenant supplied. It never sends a request twice. */
export class Outbound {
  private readonly dispatcher: Agent;
  private readonly connector: buildConnector.connector;

  constructor({ allowedRanges = [], resolve = systemResolver }: OutboundOptions = {}) {
    const connect = (this.connector = guardedConnector(resolve, allowedRanges));
    this.dispatcher = new Agent({ connect, headersTimeout: 0, bodyTimeout: 0 });
  }

  /** As the standard `fetch`. It, and reading the body, fail with an `OutboundError`. */
  async fetch(url: string | URL, init: OutboundInit = {}): Promise<Response> {
    const reply = await this.open(url, init);
    const { status, headers } = reply;
    if (BODILESS.has(status)) reply.discard();
    return new Response(BODILESS.has(status) ? null : streamOf(reply), {
      status,
      headers: Object.entries(headers).map(([name, value]) => [name, String(value)]),
    });
  }

  /** The same exchange, without the cost of web streams. */
  async open(url: string | URL, init: OutboundInit = {}): Promise<OutboundReply> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, maxBytes = DEFAULT_MAX_BYTES, signal } = init;
    const ending = new AbortController();
    const timer = setTimeout(() => ending.abort(new OutboundError('timed_out')), timeoutMs);
    const abort = (): void => ending.abort(signal?.reason);
    const release = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    };
    signal?.addEventListener('abort', abort);
    if (signal?.aborted) abort();
    try {
      const { statusCode: status, headers, body } = await this.follow(url, init, ending.signal);
      body.once('close', release).on('error', release);
      return { status, headers, body: bounded(body, maxBytes), discard: () => void body.destroy() };
    } catch (error) {
      release();
      throw explained(error);
    }
  }

  /** A socket for another protocol than HTTP, under the same guard. `hostname` is as in a URL. */
  connect({ hostname, port, isTls }: Endpoint): Promise<Socket> {
    const options = {
      host: hostname,
      hostname: hostname.replace(/^\[(.*)\]$/, '$1'),
      port: String(port),
      protocol: isTls ? 'https:' : 'http:',
    };
    return new Promise((resolve, reject) => {
      this.connector(options, (error, socket) => (error ? reject(error) : resolve(socket)));
    });
  }

  /** Nest calls it. */
  onApplicationShutdown(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async follow(
    from: string | URL,
    init: OutboundInit,
    signal: AbortSignal,
  ): Promise<Reply> {
    const { method = 'GET', body, maySend, redirect = 'follow' } = init;
    let url = new URL(from);
    let headers = [...new Headers(init.headers)];
    const length = body ? [['content-length', String(Buffer.byteLength(body))]] : [];
    for (let hops = 0; ; hops++) {
      const reply = await request(url, {
        dispatcher: this.dispatcher,
        method,
        signal,
        headers: [...headers, ...length].flat(),
        body: body && maySend ? (whenAllowed(body, maySend) as never) : body,
      });
      const { location } = reply.headers;
      if (redirect === 'manual' || !REDIRECTS.has(reply.statusCode) || !location) return reply;
      await reply.body.dump();
      const next = new URL(String(location), url);
      // Only these two say that the request was not acted on, and should be sent as it is.
      const keepsRequest = method === 'GET' || reply.statusCode >= 307;
      const keepsTls = next.protocol === 'https:' || next.protocol === url.protocol;
      if (redirect === 'error' || hops >= MAX_REDIRECTS || !keepsRequest || !keepsTls) {
        throw new OutboundError('bad_redirect');
      }
      if (next.origin !== url.origin) {
        if (redirect === 'same-origin') throw new OutboundError('bad_redirect');
        headers = headers.filter(([name]) => SAFE_FOR_ANY_ORIGIN.has(name));
      }
      url = next;
    }
  }
}
