import { equal, ok } from 'node:assert/strict';
import { httpClient } from '../load/http-client.mjs';
import { ERAS, mcpCaller } from '../load/mcp-caller.mjs';
import { timedRound } from '../load/timed-round.mjs';
import { CONCURRENT_CYCLES, MCP_CONNECTIONS, TOOL_COUNT, WRITE_TOOL } from '../workload.mjs';
import { profileOptions, settingsFor } from './settings.mjs';
import { signUp } from './tenant.mjs';

const SERVER = new URL('server.mjs', import.meta.url);
const WAIT_SECONDS = 25;

export async function ourCallSides(testbed, profileDir, concurrency = MCP_CONNECTIONS) {
  const { http, tenant } = await startOurs(testbed, 'calls', MCP_CONNECTIONS, profileDir);
  const apiKey = await tenant.createKey('agent');
  return ERAS.map((era) => ({
    era,
    label: `ours, ${era}`,
    round: roundOf(tenant, 'read', concurrency, mcpCaller(http, era, apiKey)),
  }));
}

export async function ourCycleSides(testbed, profileDir, concurrency = CONCURRENT_CYCLES) {
  const { http, tenant } = await startOurs(testbed, 'cycles', CONCURRENT_CYCLES, profileDir);
  const apiKeys = [];
  while (apiKeys.length < CONCURRENT_CYCLES) {
    apiKeys.push(await tenant.createKey(`agent-${apiKeys.length}`));
  }
  let lastTarget = 0;

  async function cycle(agent) {
    const call = (tool, args) => http.post(`/v1/tools/${tool}`, apiKeys[agent], args);
    const target = `target-${++lastTarget}`;
    const proposed = await call(WRITE_TOOL, { target, reason: 'Measuring the gate' });
    equal(proposed.status, 'pending');
    await tenant.approve(proposed);
    const ended = await call('get_approval', {
      approvalId: proposed.id,
      waitSeconds: WAIT_SECONDS,
    });
    equal(ended.status, 'succeeded');
    equal(ended.args.target, target);
  }
  return [{ label: 'ours', round: roundOf(tenant, 'write', concurrency, cycle) }];
}

export const roundOf = (tenant, priceClass, concurrency, operate) => (seconds) =>
  tenant.charged(priceClass, () =>
    timedRound({ seconds, concurrency, operate, settle: tenant.awaitProjections }),
  );

export async function startOurs(testbed, workload, connections, profileDir, settings) {
  const name = `ours_${workload}`;
  const env = settings ?? (await settingsFor(testbed, name));

  async function start(execArgv) {
    const server = await testbed.start(name, SERVER, { env }, execArgv);
    const http = httpClient(server.url, connections);
    testbed.defer(http.close);
    const tenant = await signUp(http);
    const { items } = await http.get('/v1/tools', await tenant.createKey('tool-count'));
    ok(items.length >= TOOL_COUNT, `Our server lists only ${items.length} tools.`);
    return { server, http, tenant };
  }

  const ours = await start(profileOptions(profileDir, workload));
  return { ...ours, startAnother: () => start() };
}
