import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startEmbeddedPostgres } from '../../../dist/libs/embedded-postgres/src/index.js';
import { query } from '../testbed.mjs';

const SANDBOX = new URL('../reports/sandbox.mjs', import.meta.url);
const FILLER = new URL('filler.mjs', import.meta.url);
const NO_LIMITS = {
  yandexDirect: { reportsPerTenSeconds: 1e9, dailyPoints: 1e9 },
  vkAdsLimits: { perSecond: 1e9, perHour: 1e9, perDay: 1e9 },
};

/** One PostgreSQL for both tenants, in a folder that outlives the run if `keep` names one. */
export async function openFolder(testbed, keep) {
  const folder = keep ?? join(testbed.folder, 'tenants');
  await mkdir(folder, { recursive: true });
  const postgres = await startEmbeddedPostgres({ dataDir: folder });
  testbed.defer(() => postgres.stop());
  return { folder, url: postgres.url };
}

/** A tenant of that size in a database of its own, with its sandbox. Only `mayReuse` takes a kept one. */
export async function prepareTenant(testbed, { folder, url }, size, mayReuse) {
  const { name, extraCampaigns } = size;
  const sandbox = await testbed.start(`${name}_sandbox`, SANDBOX, { extraCampaigns, ...NO_LIMITS });
  const env = {
    DATABASE_URL: new URL(`/${name}`, url).href,
    DATA_DIR: join(folder, name),
    PORT: '0',
    SIGNUP: 'open',
    STARTING_CREDIT: '1000000',
    UNPAID_CALLS_PER_MINUTE: '1000000',
    SANDBOX_URL: sandbox.url,
    GOOGLE_ADS_BASE_URL: `${sandbox.url}/google_ads`,
  };
  const file = join(folder, `${name}-${size.approvals}.json`);
  const kept = mayReuse && (await readFile(file, 'utf8').catch(() => undefined));
  if (kept) return { name, env, agency: JSON.parse(kept), isKept: true };

  console.error(`Writing the ${name} tenant's history, of ${size.approvals} writes.`);
  await query(url, `DROP DATABASE IF EXISTS ${name}`);
  await query(url, `CREATE DATABASE ${name}`);
  const filler = await testbed.start(`${name}_filler`, FILLER, { env });
  const agency = await filler.ask(size);
  await filler.stop();
  await writeFile(file, JSON.stringify(agency));
  return { name, env, agency, isKept: false };
}
