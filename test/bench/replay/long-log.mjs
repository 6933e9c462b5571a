import { equal } from 'node:assert/strict';
import { httpClient } from '../load/http-client.mjs';
import { ERAS, mcpCaller } from '../load/mcp-caller.mjs';
import { settingsFor } from '../ours/settings.mjs';
import { signUp } from '../ours/tenant.mjs';
import { query } from '../testbed.mjs';
import { MCP_CONNECTIONS, WRITE_TOOL } from '../workload.mjs';

const SERVER = new URL('../ours/server.mjs', import.meta.url);
const READS_PER_WRITE = 99;
const WRITERS = 16;
const EVENTS_PER_READ = 2;
const EVENTS_PER_WRITE = 6;

/** A running server with one tenant, whose log grows through the public API. */
export async function startLongLog(testbed) {
  const env = await settingsFor(testbed, 'replay');
  const server = await testbed.start('replay', SERVER, { env });
  const http = httpClient(server.url, MCP_CONNECTIONS);
  testbed.defer(http.close);
  const tenant = await signUp(http);
  const read = mcpCaller(http, ERAS[0], await tenant.createKey('agent'));
  // One key would run out of free calls to wait with, on a fast machine.
  const writers = [];
  while (writers.length < WRITERS) writers.push(await tenant.createKey(`writer-${writers.length}`));
  const log = { env, server, tenant, eventCount: 0, writingSeconds: 0, growTo };
  let calls = 0;

  async function write(number) {
    const target = `target-${number}`;
    const call = (tool, args) => http.post(`/v1/tools/${tool}`, writers[number % WRITERS], args);
    const proposed = await call(WRITE_TOOL, { target, reason: 'Filling the log' });
    await tenant.approve(proposed);
    const ended = await call('get_approval', { approvalId: proposed.id, waitSeconds: 25 });
    equal(ended.status, 'succeeded');
  }

  /** Resolves once the log has about that many events or time is up, and the read models hold them all. */
  async function growTo(wanted, endsAtMs = Infinity) {
    const startedAtMs = performance.now();
    let planned = log.eventCount;
    async function work() {
      while (planned < wanted && performance.now() < endsAtMs) {
        const isWrite = ++calls % (READS_PER_WRITE + 1) === 0;
        planned += isWrite ? EVENTS_PER_WRITE : EVENTS_PER_READ;
        await (isWrite ? write(calls / (READS_PER_WRITE + 1)) : read());
      }
    }
    await Promise.all(Array.from({ length: MCP_CONNECTIONS }, work));
    await tenant.awaitProjections();
    log.writingSeconds += (performance.now() - startedAtMs) / 1_000;
    const sum = 'SELECT sum(revision + 1)::float8 AS count FROM stream_heads';
    log.eventCount = (await query(env.DATABASE_URL, sum))[0].count;
    console.error(`${log.eventCount} events written in ${log.writingSeconds.toFixed(0)} s`);
  }
  return log;
}
