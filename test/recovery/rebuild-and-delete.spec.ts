import { beforeAll, describe, expect, test } from '@jest/globals';
import { columnNames, listTables } from '#libs/database';
import { STORE_TABLES } from '#libs/event-store';
import { accept } from '#libs/kernel';
import { Deployment, rebuildReadModels } from '#libs/recovery';
import { PROJECTIONS } from '../../apps/server/src/storage.js';
import { Dials } from '../support/dials.js';
import { eventually } from '../support/eventually.js';
import { firstCampaign, useWorld } from '../support/world.js';
import { signIn } from './drill.js';
import { operatorOf } from './operator.js';
import { randomWorkload, type Tenant } from './workload.js';

const SEED = Number(process.env.MODEL_SEED ?? 20_270_104);
const TABLES = PROJECTIONS.flatMap(({ tables }) => tables);

const dials = new Dials();
const world = useWorld({ tools: dials.tools, takesSandboxPayments: true });
const operator = operatorOf(world);
const deployment = () => world.nodes[0]!.app.get(Deployment);
const rebuild = (tenantId?: string) => rebuildReadModels(deployment(), () => {}, tenantId);
let tenants: [Tenant, Tenant];

beforeAll(async () => {
  tenants = await Promise.all([world.newTenant(), world.newTenant()]);
  await Promise.all(tenants.map((tenant, n) => randomWorkload(world, tenant, SEED + n, 8)));
}, 60_000);

async function readModels(of: Tenant[] = tenants) {
  const ids = of.map(({ tenantId }) => tenantId);
  for (const projection of PROJECTIONS) {
    for (const id of ids) await deployment().tenants.caughtUp(projection, id);
  }
  const rows: Record<string, object[]> = {};
  for (const table of TABLES) {
    const query = `SELECT row::text FROM ${table} AS row WHERE tenant_id = ANY($1) ORDER BY 1`;
    rows[table] = await world.sql.query(query, [ids]);
  }
  return rows;
}

test(`the command brings back every read model row for row, and fires no effect (seed ${SEED})`, async () => {
  const [live, heads, sent] = [await readModels(), await world.store.heads(), dials.sent.length];
  const withoutRows = TABLES.filter((table) => live[table]!.length === 0);
  expect(withoutRows).toEqual([]);
  await world.sql.query(`TRUNCATE ${TABLES.join()}`);

  const { code, stdout, stderr } = await operator(['rebuild']);
  const eventCount = heads
    .filter(({ stream }) => stream.startsWith('tenant-'))
    .reduce((sum, { revision }) => sum + revision + 1, 0);
  expect(stderr).toContain(`100% (${eventCount} of ${eventCount})`);
  expect(stdout).toBe(`Rebuilt the read models of 2 tenants from ${eventCount} events.\n`);
  expect(code).toBe(0);
  expect(await readModels()).toEqual(live);
  expect(await world.store.heads()).toEqual(heads);
  expect(dials.sent).toHaveLength(sent);
}, 60_000);

test('a row is the same to the byte wherever the pages of its log end', async () => {
  const [tenant] = tenants;
  const events = await world.events(tenant.tenantId);
  async function rowsFrom(pageSize: number) {
    for (const table of TABLES) {
      await world.sql.query(`DELETE FROM ${table} WHERE tenant_id = $1`, [tenant.tenantId]);
    }
    for (let start = 0; start < events.length; start += pageSize) {
      const page = events.slice(start, start + pageSize);
      for (const projection of PROJECTIONS)
        await projection.apply(world.sql, tenant.tenantId, page);
    }
    return readModels([tenant]);
  }
  const live = await readModels([tenant]);
  for (const pageSize of [1, 2, 3, events.length]) expect(await rowsFrom(pageSize)).toEqual(live);
}, 60_000);

test('wrong and stray rows are mended, for the named tenant alone', async () => {
  const [named, other] = tenants;
  const live = await readModels([named]);
  await world.sql.query(`UPDATE ledger_entries SET micros = micros + 1;
    INSERT INTO key_names SELECT DISTINCT tenant_id, 'stray', 'Stray' FROM key_names`);
  const spoiled = await readModels([other]);
  expect(await rebuild(named.tenantId)).toMatchObject({ tenantCount: 1, failures: [] });
  expect(await readModels([named])).toEqual(live);
  expect(await readModels([other])).toEqual(spoiled);
});

test('what happens during a rebuild is neither lost nor counted twice', async () => {
  const busy = await world.newTenant();
  // Long enough to be compared before the lock is taken.
  const filler = Array.from({ length: 1_000 }, () => ({ type: 'Filler', data: {} }));
  const caller = { tenantId: busy.tenantId, actor: { type: 'system' }, cause: 'test' } as const;
  for (let n = 0; n < 5; n++) await deployment().tenants.command(caller, () => accept(...filler));
  let isOver = false;
  const working = randomWorkload(world, busy, SEED, 8).finally(() => (isOver = true));
  for (let more = true; more; more = !isOver) {
    await world.sql.query("DELETE FROM ledger_entries WHERE tenant_id = $1 AND kind = 'credit'", [
      busy.tenantId,
    ]);
    expect((await rebuild(busy.tenantId)).failures).toEqual([]);
  }
  await working;
  const rebuilt = await readModels([busy]);

  await world.restart(() => world.sql.query(`TRUNCATE checkpoints, ${TABLES.join()}`));
  expect(rebuilt).toEqual(await readModels([busy]));
}, 60_000);

describe('deleting a tenant', () => {
  /** Deletion goes by `tenant_id`. A table belongs here only if it holds nothing of any tenant's. */
  const SHARED = [
    'migrations',
    'checkpoints',
    'workers',
    'rate_limits',
    'deleted_tenants',
    'audit_signing_key',
  ];

  async function tablesThatMention(...texts: string[]) {
    const found: string[] = [];
    for (const { name } of await listTables(world.sql)) {
      const query = `SELECT FROM ${name} AS row WHERE row::text ~ $1 LIMIT 1`;
      if ((await world.sql.query(query, [texts.join('|')])).length > 0) found.push(name);
    }
    return found;
  }

  test('can reach every table', async () => {
    const cascading = await world.sql.query(
      `SELECT conrelid::regclass::text AS name FROM pg_constraint
       JOIN pg_attribute ON attrelid = confrelid AND attname = 'tenant_id' WHERE confdeltype = 'c'`,
    );
    const unreached = (await listTables(world.sql))
      .filter((table) => !columnNames(table).includes('tenant_id'))
      .filter((table) => !cascading.some(({ name }) => name === table.name))
      .filter(({ name }) => ![...SHARED, ...STORE_TABLES].includes(name));
    expect(unreached.map(({ name }) => name)).toEqual([]);
  });

  test('needs its id again, ends all access at once, and leaves only that id', async () => {
    const doomed = await world.newTenant();
    const { owner, agent, tenantId } = doomed;
    const until = new Date(world.clock.nowMs() + 80 * 86_400_000).toISOString();
    const { budget } = await firstCampaign(agent);
    const raise = await agent.result('adjust_budget', { ...budget('70'), until });
    await owner.decide('approve', raise);
    await owner.reaches(raise, 'succeeded');
    await randomWorkload(world, doomed, SEED);
    const event = { id: crypto.randomUUID(), type: 'RunStarted', body: '{}', hash: 'hash' };
    await world.store.append(`run-${tenantId}-1`, -1, [event]);
    const others = await readModels();

    const asked = await operator(['delete-tenant', owner.email.toUpperCase()]);
    expect(asked).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`--confirm ${tenantId}`),
    });
    expect(asked.stderr).toMatch(/temporary changes? will never be reverted/);
    expect((await agent.call('read_dial')).status).toBe(200);
    expect(await operator(['delete-tenant', owner.email, '--confirm', tenantId])).toMatchObject({
      code: 0,
    });

    expect(await agent.call('read_dial')).toMatchObject({ status: 401 });
    expect(await owner.send('GET', '/v1/ledger')).toMatchObject({ status: 401 });
    await expect(signIn(owner)).rejects.toThrow('wrong_credentials');
    // As if a request had been in flight. A server erases such rows for a while after.
    await world.sql.query("INSERT INTO key_names VALUES ($1, 'late', 'Late')", [tenantId]);
    await world.restart();
    await eventually(async () => {
      expect(await tablesThatMention(tenantId)).toEqual(['stream_heads', 'deleted_tenants']);
    });
    expect(await tablesThatMention(owner.email, owner.session.memberId, agent.keyId)).toEqual([]);
    // A stream whose name lacks its tenant's id would be left here.
    const owners = await world.sql.query<{ id: string }>('SELECT tenant_id AS id FROM logins');
    const orphans = (await world.store.heads()).filter(
      ({ stream }) => !owners.some(({ id }) => stream.includes(id)),
    );
    expect(orphans).toEqual([]);
    expect(await readModels()).toEqual(others);
  }, 60_000);
});

test('a log that lacks what the read models saw is reported, and its rows are kept', async () => {
  const [cut, other] = tenants;
  const live = await readModels();
  const stream = `tenant-${cut.tenantId}`;
  await world.sql.query("UPDATE checkpoints SET hash = 'another history' WHERE stream = $1", [
    stream,
  ]);
  await world.sql.query('DELETE FROM key_names WHERE tenant_id = $1', [other.tenantId]);
  const { failures } = await rebuild();
  expect(failures.map(({ id }) => id)).toEqual(PROJECTIONS.map(() => cut.tenantId));
  expect(String(failures[0]!.error)).toContain('does not match its hash chain');
  expect(await readModels()).toEqual(live);
});
