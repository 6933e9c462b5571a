import { setTimeout } from 'node:timers/promises';
import { interleave } from '../interleave.mjs';
import { mcpCaller, MODERN } from '../load/mcp-caller.mjs';
import { roundOf, startOurs } from '../ours/sides.mjs';
import { signUp } from '../ours/tenant.mjs';

const FLOODER = new URL('flooder.mjs', import.meta.url);
const FLOOD_CONNECTIONS = 256;
// The flood starts this long before the measuring, and ends this long after.
const MARGIN_SECONDS = 0.5;
const GOAL = 3;

/** One tenant's p99 for a charged call while another floods, against its p99 alone. */
export async function compareFlood(testbed, options) {
  const { server, http, tenant } = await startOurs(testbed, 'flood', 3, options.profileDir);
  const quietRound = roundOf(
    tenant,
    'read',
    1,
    mcpCaller(http, MODERN, await tenant.createKey('quiet')),
  );
  const loud = await signUp(http);
  const flooder = await testbed.start('flooder', FLOODER, {
    url: server.url,
    apiKey: await loud.createKey('loud'),
    concurrency: FLOOD_CONNECTIONS,
  });

  const round = async (seconds) => ({ ms: (await quietRound(seconds)).p99Ms });
  const alone = { label: 'p99 alone', round };
  const flooded = {
    label: 'p99 beside a flood',
    async round(seconds) {
      const [flood, quiet] = await Promise.all([
        loud.charged('read', () => flooder.ask({ seconds: seconds + 2 * MARGIN_SECONDS })),
        setTimeout(MARGIN_SECONDS * 1_000).then(() => round(seconds)),
      ]);
      await loud.awaitProjections();
      console.error(`the flood got ${flood.perSecond.toFixed(0)} calls a second`);
      return quiet;
    },
  };
  const times = await interleave([flooded, alone], options);
  const pairs = [{ ours: times.get(flooded), peer: times.get(alone) }];
  return [{ name: 'flood', goal: GOAL, unit: 'ms', pairs }];
}
