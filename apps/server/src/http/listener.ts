import { once } from 'node:events';
import { createServer, type RequestListener, type Server, STATUS_CODES } from 'node:http';
import { type AddressInfo, isIPv6, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { problemOf } from '#libs/http';
import { invalidInput, Refusal, SECOND_MS } from '#libs/kernel';
import { StartupError } from '../config.js';

const DRAIN_FOR_MS = 30 * SECOND_MS;
const RECEIVE_WITHIN_MS = 30 * SECOND_MS;
const MAX_HEAD_BYTES = 16 * 1024;

const NOT_HTTP = invalidInput('The request is not valid HTTP.');
const UNREAD_BY_CODE: Record<string, Refusal> = {
  ERR_HTTP_REQUEST_TIMEOUT: new Refusal(
    408,
    'request_too_slow',
    `The request did not arrive whole within ${RECEIVE_WITHIN_MS / SECOND_MS} seconds.`,
  ),
  HPE_HEADER_OVERFLOW: new Refusal(
    431,
    'headers_too_large',
    `The URL and headers are larger than ${MAX_HEAD_BYTES / 1024} KiB together.`,
  ),
};

/** Node's own answer to a request that it could not read has no body. */
function refuseUnread({ code = '' }: NodeJS.ErrnoException, socket: Duplex): void {
  const refusal = UNREAD_BY_CODE[code] ?? NOT_HTTP;
  const body = JSON.stringify(problemOf(refusal));
  const head = [
    `HTTP/1.1 ${refusal.status} ${STATUS_CODES[refusal.status]}`,
    'connection: close',
    'content-type: application/problem+json',
    `content-length: ${body.length}`,
  ];
  if (socket.writable) socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}

const notReady: RequestListener = (_request, response) => {
  response.writeHead(503, { 'retry-after': '1', connection: 'close' }).end();
};

/** The URL at which this machine reaches a server that listens there. */
export function localUrlOf(host: string, port: number): string {
  const reachable = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}

/** Takes the port before anything slow starts, so a taken one fails at once, and port 0 is known early. */
export class Listener {
  private handler = notReady;
  private readonly sockets = new Set<Socket>();
  readonly server: Server = createServer(
    {
      // Longer than load balancers keep an idle connection, so that they are the ones to close it.
      keepAliveTimeout: 72 * SECOND_MS,
      requestTimeout: RECEIVE_WITHIN_MS,
      connectionsCheckingInterval: SECOND_MS,
      maxHeaderSize: MAX_HEAD_BYTES,
    },
    (request, response) => this.handler(request, response),
  )
    .on('clientError', refuseUnread)
    .on('connection', (socket: Socket) => {
      this.sockets.add(socket);
      socket.once('close', () => this.sockets.delete(socket));
    });

  /** Resolves to the URL that reaches it from this machine. `prefix` begins its settings' names. */
  async bind(host: string, port: number, prefix = ''): Promise<string> {
    try {
      await once(this.server.listen(port, host), 'listening');
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      throw new StartupError(
        code === 'EADDRINUSE'
          ? `Port ${port} is taken. Choose another with ${prefix || '--port or '}PORT.`
          : `Cannot listen on ${prefix}HOST ${host} and ${prefix}PORT ${port}: ${message}`,
      );
    }
    const { port: boundPort } = this.server.address() as AddressInfo;
    return localUrlOf(host, boundPort);
  }

  serve(handler: RequestListener): void {
    this.handler = handler;
  }

  /** Takes no more requests, and lets those in progress finish. */
  async drain(): Promise<void> {
    this.handler = notReady;
    const closed = new Promise((resolve) => this.server.close(resolve));
    // Node does not count as idle a connection that a client opened ahead and has not yet used.
    for (const socket of this.sockets) if (socket.bytesRead === 0) socket.destroy();
    const idle = setInterval(() => this.server.closeIdleConnections(), 20);
    const overdue = setTimeout(() => this.server.closeAllConnections(), DRAIN_FOR_MS);
    await closed;
    clearInterval(idle);
    clearTimeout(overdue);
  }
}
