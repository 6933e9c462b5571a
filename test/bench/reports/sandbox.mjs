// The shipped emulators. Asked by its parent, it gives the requests that it has served since the last time.
import { subscribe } from 'node:diagnostics_channel';
import { startSandbox } from '../../../dist/apps/sandbox/src/index.js';
import { optionsFromParent, serveParent } from '../child.mjs';

const requests = [];
subscribe('fastify.initialization', ({ fastify }) =>
  fastify.addHook('onResponse', ({ method, url, headers, body }, reply, done) => {
    requests.push({ method, path: url, headers, body, status: reply.statusCode });
    done();
  }),
);

const sandbox = await startSandbox({ port: 0, ...optionsFromParent() });
serveParent({
  url: sandbox.url,
  answer: () => Promise.resolve(requests.splice(0)),
  stop: () => sandbox.close(),
});
