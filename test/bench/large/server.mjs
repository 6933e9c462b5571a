// The shipped server, with a clock that goes on from where its tenant's log ends.
import { loadConfig } from '../../../dist/apps/server/src/config.js';
import { startServer } from '../../../dist/apps/server/src/server.js';
import { HOUR_MS } from '../../../dist/libs/kernel/src/index.js';
import { Tenants } from '../../../dist/libs/tenant/src/index.js';
import { optionsFromParent, serveParent } from '../child.mjs';
import { noopTools } from '../ours/tools.mjs';
import { WRITE_TOOL } from '../workload.mjs';

const { env, tenantId, startMs } = optionsFromParent();
let aheadMs = startMs - Date.now();
const clock = { nowMs: () => Date.now() + aheadMs };
const extensions = { clock, tools: noopTools(0), executionWhitelist: [WRITE_TOOL] };
const server = await startServer(loadConfig(env), extensions);
const tenants = server.app.get(Tenants);
await tenants.read(tenantId);

/** What the server does by itself to a tenant that has been idle, without the wait. */
async function evict() {
  aheadMs += HOUR_MS;
  const tidying = tenants.runner.tidy();
  aheadMs -= HOUR_MS;
  await tidying;
  return { isLoaded: tenants.peek(tenantId) !== undefined };
}

serveParent({ url: server.url, answer: evict, stop: () => server.stop() });
