import { deepEqual } from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import pLimit from 'p-limit';
import { mcpCaller, MODERN } from '../load/mcp-caller.mjs';
import { inRotation, timedRound } from '../load/timed-round.mjs';
import { settingsFor } from '../ours/settings.mjs';
import { startOurs } from '../ours/sides.mjs';
import { signUp } from '../ours/tenant.mjs';
import { usualDesignSides } from '../peers/sides.mjs';
import { MCP_CONNECTIONS } from '../workload.mjs';

const TENANT_COUNT = 1_000;
const SIGNUPS_AT_ONCE = 8;
const SETTLE_WITHIN_MS = 60_000;

// Asking through the API would be three thousand requests.
const ANY_BEHIND = `
  SELECT FROM stream_heads AS head WHERE (
    SELECT count(*) FROM checkpoints WHERE stream = head.stream AND revision = head.revision
  ) < (SELECT count(*) FROM checkpoints WHERE stream = $1) LIMIT 1`;
const BOOKS = `
  SELECT (SELECT count(*) FROM tool_calls WHERE status = 'completed')::int AS logged,
    (SELECT count(*) FROM ledger_entries WHERE kind = 'capture')::int AS charged`;

export async function manyTenantSides(testbed, profileDir) {
  // Sign-ups are limited by address, so each names another, as through a proxy.
  const env = { ...(await settingsFor(testbed, 'ours_tenants')), TRUST_PROXY: '127.0.0.1' };
  const { http, tenant } = await startOurs(testbed, 'tenants', MCP_CONNECTIONS, profileDir, env);
  const inTurn = pLimit(SIGNUPS_AT_ONCE);
  const apiKeys = await Promise.all(
    Array.from({ length: TENANT_COUNT }, (_, n) =>
      inTurn(async () => {
        const from = { 'x-forwarded-for': `192.0.2.${n % 250}` };
        return (await signUp(http, from)).createKey('agent');
      }),
    ),
  );
  const operate = inRotation(apiKeys.map((apiKey) => mcpCaller(http, MODERN, apiKey)));

  const database = new pg.Client(env.DATABASE_URL);
  await database.connect();
  testbed.defer(() => database.end());
  // This tenant is idle, so it has a checkpoint of every consumer.
  await tenant.awaitProjections();
  async function settle() {
    const deadlineMs = performance.now() + SETTLE_WITHIN_MS;
    while ((await database.query(ANY_BEHIND, [`tenant-${tenant.id}`])).rowCount > 0) {
      if (performance.now() > deadlineMs) throw new Error('The consumers did not catch up.');
      await setTimeout(50);
    }
  }
  await settle();

  let calls = 0;
  async function round(seconds) {
    const timed = await timedRound({ seconds, concurrency: MCP_CONNECTIONS, operate, settle });
    calls += timed.count;
    deepEqual((await database.query(BOOKS)).rows, [{ logged: calls, charged: calls }]);
    return timed;
  }
  return [{ era: MODERN, label: `ours, ${TENANT_COUNT} tenants`, round }];
}

export const usualManyTenantSides = async (testbed) =>
  (await usualDesignSides(testbed, { tenantCount: TENANT_COUNT })).filter(
    ({ era }) => era === MODERN,
  );
