import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, it } from '@jest/globals';
import { Listener } from './listener.js';

it('cuts off a request that trickles in, and not an answer that takes long', async () => {
  const listener = new Listener();
  expect(listener.server.requestTimeout).toBe(30_000);
  Object.assign(listener.server, { requestTimeout: 200, headersTimeout: 200 });
  const url = await listener.bind('127.0.0.1', 0);
  let finish;
  listener.serve((request, response) => {
    if (request.method === 'GET') finish = () => response.end('late');
  });
  const waiting = fetch(url);
  const refusals = ['POST / HT', 'POST / HTTP/1.1\r\nhost: a\r\ncontent-length: 9\r\n\r\n{'].map(
    (start) => {
      const socket = connect(Number(new URL(url).port), '127.0.0.1');
      socket.write(start);
      return text(socket);
    },
  );
  for (const refusal of refusals)
    expect(await refusal).toMatch(/^HTTP\/1.1 408 .*request_too_slow/s);
  finish();
  expect(await (await waiting).text()).toBe('late');
  await listener.drain();
});
