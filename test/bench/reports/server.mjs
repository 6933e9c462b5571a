// The shipped server. Asked by its parent, its clock leaps past the life of all that it has cached.
import { loadConfig } from '../../../dist/apps/server/src/config.js';
import { startServer } from '../../../dist/apps/server/src/server.js';
import { MINUTE_MS, SECOND_MS } from '../../../dist/libs/kernel/src/index.js';
import { optionsFromParent, serveParent } from '../child.mjs';

let aheadMs = 0;
const clock = { nowMs: () => Date.now() + aheadMs };
const server = await startServer(loadConfig(optionsFromParent().env), { clock });

function leap() {
  aheadMs += MINUTE_MS + SECOND_MS;
  return Promise.resolve({ nowMs: clock.nowMs() });
}

serveParent({ url: server.url, answer: leap, stop: () => server.stop() });
