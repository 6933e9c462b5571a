import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Seen {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  status?: number;
  replyHeaders?: IncomingHttpHeaders;
  reply?: string;
}

/** `drop` closes the connection and `hang` leaves it open, without passing the request on. */
export type Canned =
  { status: number; body: unknown; headers?: Record<string, string> } | 'drop' | 'hang';

/** On Google Ads. */
export const isWrite = ({ path, body }: Seen) =>
  path.endsWith(':mutate') && !JSON.parse(body).validateOnly;

/** A proxy in front of the sandbox. It records each exchange, and can answer in its place. */
export class WireTap {
  seen: Seen[] = [];
  intercept: (seen: Seen) => Canned | false | undefined = () => undefined;

  private readonly server = createServer((incoming, outgoing) => {
    void buffer(incoming).then((body) => {
      const { method = '', url: path = '', headers } = incoming;
      const seen: Seen = { method, path, headers, body: body.toString() };
      this.seen.push(seen);
      const canned = this.intercept(seen);
      if (canned === 'drop') return void outgoing.destroy();
      if (canned === 'hang') return;
      if (canned) {
        const reply = typeof canned.body === 'string' ? canned.body : JSON.stringify(canned.body);
        outgoing.writeHead(canned.status, canned.headers).end(reply);
        return;
      }
      request(this.target + path, { method, headers, agent: false }, (answer) => {
        void buffer(answer).then((reply) => {
          Object.assign(seen, {
            status: answer.statusCode,
            replyHeaders: answer.headers,
            reply: reply.toString(),
          });
          outgoing.writeHead(answer.statusCode!, answer.headers).end(reply);
        });
      })
        .on('error', () => outgoing.destroy())
        .end(body);
    });
  });

  constructor(public target: string) {}

  async listen() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close() {
    this.server.closeAllConnections();
    return new Promise((resolve) => this.server.close(resolve));
  }
}
