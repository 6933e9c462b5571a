import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Seen {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  status?: number;
  reply?: string;
}

export type Canned = { status: number; body: unknown };

export const isWrite = ({ path, body }: Seen) =>
  path.endsWith(':mutate') && !JSON.parse(body).validateOnly;

/** A proxy in front of the sandbox. It records each exchange, and can answer in its place. */
export class WireTap {
  seen: Seen[] = [];
  intercept: (seen: Seen) => Canned | false | undefined = () => undefined;

  private readonly server = createServer((incoming, outgoing) => {
    void text(incoming).then((body) => {
      const { method, url: path = '', headers } = incoming;
      const seen: Seen = { path, headers, body };
      this.seen.push(seen);
      const canned = this.intercept(seen);
      if (canned) {
        const reply = typeof canned.body === 'string' ? canned.body : JSON.stringify(canned.body);
        outgoing.writeHead(canned.status).end(reply);
        return;
      }
      request(this.target + path, { method, headers, agent: false }, (answer) => {
        void text(answer).then((reply) => {
          Object.assign(seen, { status: answer.statusCode, reply });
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
