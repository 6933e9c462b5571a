import { equal } from 'node:assert/strict';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { migrations } from '../../../dist/migrations/index.js';
import { httpClient } from '../load/http-client.mjs';
import { profileOptions } from '../ours/settings.mjs';
import { countersign } from '../replay/command.mjs';
import { query } from '../testbed.mjs';

const SERVER = new URL('server.mjs', import.meta.url);
const CONNECTIONS = 8;
const SCHEMA = migrations.map(({ name }) => name).join();

const EXTENT = `SELECT (SELECT revision + 1 FROM stream_heads WHERE stream = $1)::float8 AS events,
  (SELECT count(*) FROM approvals WHERE ended_revision IS NOT NULL)::float8 AS approvals,
  (SELECT min(at_ms) FROM ledger_entries)::float8 AS "firstMs",
  (SELECT max(at_ms) FROM ledger_entries)::float8 AS "lastMs"`;

async function verifyLog(testbed, url, { email, password }) {
  const file = join(testbed.folder, 'log.jsonl');
  const signIn = ['--url', url, '--email', email];
  await countersign(['audit', 'export', '-o', file, ...signIn], {}, [], password);
  const { stdout } = await countersign(['audit', 'verify', file, '--json'], {});
  console.error(`The verifier accepts its ${JSON.parse(stdout).events} events.`);
  await rm(file);
}

/** Serves a prepared tenant. If its tables are older than this build, they are first made anew. */
export async function serve(testbed, { name, env, agency, isKept }, profileDir) {
  const schemaFile = join(env.DATA_DIR, 'checked-with');
  const isChecked = isKept && (await readFile(schemaFile, 'utf8').catch(() => '')) === SCHEMA;
  if (isKept && !isChecked) {
    console.error(`Bringing the ${name} tenant up to date.`);
    await countersign(['rebuild'], env);
  }
  // Autovacuum would do this in a deployment, and here it would run in the middle of a round.
  if (!isChecked) await query(env.DATABASE_URL, 'VACUUM ANALYZE');

  const { tenantId } = agency;
  const [extent] = await query(env.DATABASE_URL, EXTENT, [`tenant-${tenantId}`]);
  const options = { env, tenantId, startMs: extent.lastMs };
  const server = await testbed.start(name, SERVER, options, profileOptions(profileDir, name));
  const http = httpClient(server.url, CONNECTIONS);
  testbed.defer(http.close);
  console.error(
    `${name}: ${extent.events} events, ${extent.approvals} finished approvals, ` +
      `${agency.campaignCount} campaigns`,
  );
  if (!isChecked) await verifyLog(testbed, server.url, agency.owner);
  await writeFile(schemaFile, SCHEMA);

  const signIn = (login) => http.post('/v1/auth/login', undefined, login);
  const [session, quiet] = [await signIn(agency.owner), await signIn(agency.quietMember)];
  return {
    name,
    env,
    agency,
    extent,
    url: server.url,
    http,
    session,
    token: session.accessToken,
    quietToken: quiet.accessToken,
    evict: async () => equal((await server.ask('evict')).isLoaded, false),
  };
}
