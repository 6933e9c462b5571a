// The shipped server, with the benchmark's tools added.
import { loadConfig } from '../../../dist/apps/server/src/config.js';
import { startServer } from '../../../dist/apps/server/src/server.js';
import { optionsFromParent, serveParent } from '../child.mjs';
import { WRITE_TOOL } from '../workload.mjs';
import { noopTools } from './tools.mjs';

const { env } = optionsFromParent();
const server = await startServer(loadConfig(env), {
  tools: noopTools(),
  executionWhitelist: [WRITE_TOOL],
});

serveParent({
  url: server.url,
  answer: () => Promise.resolve(process.memoryUsage()),
  stop: () => server.stop(),
});
