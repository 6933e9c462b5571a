import { equal } from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { httpClient } from '../load/http-client.mjs';
import { ERAS, mcpCaller } from '../load/mcp-caller.mjs';
import { inRotation, timedRound } from '../load/timed-round.mjs';
import { query } from '../testbed.mjs';
import { CONCURRENT_CYCLES, MCP_CONNECTIONS } from '../workload.mjs';
import { hashKey, PRICE_MICROS, SCHEMA } from './usual-meter.mjs';

const SDK_SERVER = new URL('sdk-server.mjs', import.meta.url);
const DBOS_CYCLE = new URL('dbos-cycle.mjs', import.meta.url);
const CREDIT_MICROS = 1e12;

export async function bareSdkSides(testbed) {
  const server = await testbed.start('bare-sdk', SDK_SERVER, {});
  return sidesByEra(testbed, server, { name: 'bare SDK', apiKeys: [randomUUID()] });
}

export async function usualDesignSides(testbed, { tenantCount = 1, concurrency } = {}) {
  const apiKeys = Array.from({ length: tenantCount }, () => randomUUID());
  const databaseUrl = await testbed.createDatabase('usual_design');
  await query(databaseUrl, SCHEMA);
  await query(databaseUrl, 'INSERT INTO tenants SELECT generate_series(1, $1::int), $2', [
    tenantCount,
    CREDIT_MICROS,
  ]);
  await query(
    databaseUrl,
    'INSERT INTO api_keys (hash, tenant_id) SELECT * FROM unnest($1::bytea[]) WITH ORDINALITY',
    [apiKeys.map(hashKey)],
  );
  const server = await testbed.start('usual-design', SDK_SERVER, { databaseUrl });

  let calls = 0;
  async function checkBooks(count) {
    calls += count;
    const [books] = await query(
      databaseUrl,
      'SELECT sum(balance_micros) AS balance_micros, (SELECT count(*) FROM audit_log) AS logged FROM tenants',
    );
    equal(Number(books.balance_micros), tenantCount * CREDIT_MICROS - calls * PRICE_MICROS);
    equal(Number(books.logged), calls);
  }
  return sidesByEra(testbed, server, { name: 'usual design', apiKeys, checkBooks, concurrency });
}

export function sidesByEra(
  testbed,
  server,
  { name, apiKeys, checkBooks, concurrency = MCP_CONNECTIONS },
) {
  const http = httpClient(server.url, MCP_CONNECTIONS);
  testbed.defer(http.close);
  return ERAS.map((era) => ({
    era,
    label: `${name}, ${era}`,
    async round(seconds) {
      const operate = inRotation(apiKeys.map((apiKey) => mcpCaller(http, era, apiKey)));
      const round = await timedRound({ seconds, concurrency, operate });
      await checkBooks?.(round.count);
      return round;
    },
  }));
}

export async function dbosSides(testbed, { concurrency = CONCURRENT_CYCLES } = {}) {
  const databaseUrl = await testbed.createDatabase('dbos');
  const peer = await testbed.start('dbos', DBOS_CYCLE, { databaseUrl });
  return [{ label: 'DBOS', round: (seconds) => peer.ask({ seconds, concurrency }) }];
}
