import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from '@jest/globals';
import type { QueryRunner } from 'typeorm';
import {
  Connection,
  listTables,
  migrate,
  type Migration,
  SecretBox,
  undoMigrations,
} from '#libs/database';
import { STORE_TABLES } from '#libs/event-store';
import { Clock } from '#libs/kernel';
import {
  checkBackup,
  deleteTenant,
  Deployment,
  resealAll,
  restore,
  takeBackup,
} from '#libs/recovery';
import { migrations } from '#migrations';
import { prepareFiles } from '../../apps/server/src/cli/operator/folder-files.js';
import { loadConfig } from '../../apps/server/src/config.js';
import { loadSecrets } from '../../apps/server/src/data-folder.js';
import { parseKeys } from '../../apps/server/src/encryption-keys.js';
import { openStorage } from '../../apps/server/src/storage.js';
import { describeInBrowser, expectAccessible, PHONE, useBrowser } from '../support/browser.js';
import { Agent, Http, Member } from '../support/clients.js';
import { createDatabase, createMigratedDatabase } from '../support/database.js';
import { allowance, Dials, newDial } from '../support/dials.js';
import { eventStoreUrl } from '../support/eventstoredb/server.js';
import { runCli, startCli, tempFolder } from '../support/process.js';
import { useWorld, World } from '../support/world.js';
import { restoreDrill, signIn } from './drill.js';
import { KEY, operatorOf, runOperator } from './operator.js';

const dials = new Dials();
const world = useWorld({ tools: dials.tools, takesSandboxPayments: true });
const operator = operatorOf(world);
const deployment = () => world.nodes[0]!.app.get(Deployment);
const quiet = () => {};

describe('a restore to an earlier point', () => restoreDrill(world, dials, operator));

const open = (env, isRestoring = false) =>
  openStorage(loadConfig(env), new Clock(), { isRestoring });

/** What the command does, without a process of its own. With no file, it restores in place. */
async function restoreInto(
  env,
  file?: string,
  { known = migrations as Migration[], mayReplace = false, progress = quiet } = {},
) {
  const withDeployment = async (work) => {
    const storage = await open(env, true);
    return work(storage.deployment).finally(() => storage.close());
  };
  const job = { databaseUrl: env.DATABASE_URL, migrations: known, withDeployment, progress };
  if (!file) return restore(job);
  return restore(job, {
    backup: await checkBackup(file, known),
    mayReplace,
    restoreFiles: async () => {},
  });
}

describeInBrowser('the review in the console', () => {
  const browser = useBrowser();

  test('keeps what the owner ticks, while the other members wait', async () => {
    const { owner: before, agent: dropped } = await world.newTenant();
    const kept = await before.newAgent({ name: 'Reporting' });
    const admin = await before.invite('admin');
    await admin.newAgent({ name: 'Bidding' });
    await before.ok('PUT', '/v1/policy', allowance());
    await dropped.result('set_dial', newDial().to(500));
    await world.restart(() => restoreInto(world.storeEnv));
    const owner = await signIn(before);

    const waiting = await browser.open(await signIn(admin), '/approvals', {
      ...PHONE,
      locale: 'ru',
    });
    await waiting.getByRole('heading', { name: 'Ждём владельца' }).waitFor();
    const page = await browser.open(owner, '/approvals');
    await page.getByRole('link', { name: 'Review', exact: true }).click();
    await page.getByLabel('Reporting').check();
    expect(await page.getByLabel('Bidding').isDisabled()).toBe(true);
    await page.getByLabel(`${admin.email}Admin`).check();
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Finish and unfreeze' }).click();
    const dialog = page.getByRole('dialog');
    await dialog.getByText('This revokes 2 keys, for good').waitFor();
    await dialog.getByRole('button', { name: 'Finish and unfreeze' }).click();
    await page.getByText('Nothing awaits a review').waitFor();

    expect((await kept.call('read_dial')).status).toBe(200);
    expect((await dropped.call('read_dial')).status).toBe(401);
    expect((await owner.ok('GET', '/v1/policy')).allowances).toEqual([]);
    await waiting.getByRole('button', { name: 'Повторить' }).click();
    await waiting.getByRole('button', { name: 'Меню' }).waitFor();
  }, 90_000);
});

test('EventStoreDB keeps what followed the backup, and a deleted tenant stays deleted', async () => {
  const other = new World({ tools: dials.tools });
  other.eventStoreUrl = await eventStoreUrl();
  await other.start();
  try {
    const [{ owner, agent, tenantId }, doomed] = await Promise.all([
      other.newTenant(),
      other.newTenant(),
    ]);
    const { dial, to } = newDial();
    const approval = await agent.result('set_dial', to(500));
    const file = join(tempFolder(), 'esdb.backup');
    const live = other.nodes[0]!.app.get(Deployment);
    await takeBackup(live, file, {}, quiet);
    const backedUp = await other.events(tenantId);
    await owner.decide('approve', approval);
    await owner.reaches(approval, 'succeeded');
    await deleteTenant(live, doomed.tenantId);

    await other.restart(() => restoreInto(other.storeEnv, file, { mayReplace: true }));
    const again = await signIn(owner);
    await again.reaches(approval, 'succeeded');
    expect(await again.ok('GET', '/v1/restore')).toMatchObject({ awaitsReview: true });
    await expect(signIn(doomed.owner)).rejects.toThrow('wrong_credentials');
    expect(dials.sentTo(dial)).toEqual(['500']);

    // A new database has streams of its own, which the file alone fills.
    const env = { ...other.storeEnv, DATABASE_URL: await createDatabase() };
    expect(await restoreInto(env, file)).toMatchObject({ unknownCount: 1, failures: [] });
    const storage = await open(env);
    const copied = await storage.deployment.store.read(`tenant-${tenantId}`, 0, backedUp.length);
    await storage.close();
    expect(copied.map(({ body }) => JSON.parse(body))).toEqual(backedUp);
  } finally {
    await other.stop();
  }
}, 90_000);

/** No list names its table, as with any feature yet to come. */
class Later1999999999999 {
  up = (runner: QueryRunner) =>
    runner.query(`CREATE TABLE later (
      id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, tenant_id text, "order" text[], file bytea,
      at timestamptz DEFAULT now(), settings jsonb, twice bigint GENERATED ALWAYS AS (id * 2) STORED)`);
  down = (runner: QueryRunner) => runner.query('DROP TABLE later');
}

describe('a backup', () => {
  const known = [...migrations, Later1999999999999];
  const file = join(tempFolder(), 'later.backup');
  const sealed = new SecretBox(parseKeys(KEY)).seal('пароль', 'later/1');
  const rowsIn = (url: string) =>
    Connection.use(url, (sql) => sql.query('SELECT later::text FROM later ORDER BY id'));

  beforeAll(async () => {
    await migrate(world.databaseUrl, known);
    await world.sql.query(
      `INSERT INTO later (tenant_id, "order", file, settings) VALUES ('a', $1, $2, $3), ('', NULL, '', 'null')`,
      [['"one", two', '\\\n😀'], Buffer.from([0, 255]), { token: sealed }],
    );
    await takeBackup(deployment(), file, {}, quiet);
  });

  test('holds a table that nobody listed, and no server starts on half a restore', async () => {
    const url = await createDatabase();
    const progress = () => {
      throw new Error('Power cut');
    };
    await expect(restoreInto({ DATABASE_URL: url }, file, { known, progress })).rejects.toThrow(
      'Power cut',
    );
    await expect(open({ DATABASE_URL: url })).rejects.toThrow('A restore was interrupted');
    await expect(restoreInto({ DATABASE_URL: url }, file, { known })).rejects.toThrow('--replace');

    await restoreInto({ DATABASE_URL: url }, file, { known, mayReplace: true });
    expect(await rowsIn(url)).toEqual(await rowsIn(world.databaseUrl));
    const storage = await open({ DATABASE_URL: url });
    const next = 'INSERT INTO later DEFAULT VALUES RETURNING id';
    expect(await storage.deployment.database.query(next)).toEqual([{ id: '3' }]);
    await storage.close();
  }, 60_000);

  test('is refused beneath a running server', async () => {
    await expect(restoreInto(world.storeEnv, file, { known, mayReplace: true })).rejects.toThrow(
      'Stop every',
    );
  });

  test('is refused if it is damaged, cut short or from a newer version', async () => {
    const bytes = readFileSync(file);
    const text = gunzipSync(bytes).toString();
    const check = (content: Buffer | string) => {
      writeFileSync(`${file}.bad`, content);
      return checkBackup(`${file}.bad`, known);
    };
    await expect(check(bytes.subarray(0, -100))).rejects.toThrow('cut short');
    await expect(check('Hello')).rejects.toThrow('not a backup');
    await expect(check(text)).rejects.toThrow('pack it again with gzip');
    await expect(check(gzipSync(text.replace('KeyCreated', 'KeyRevoked')))).rejects.toThrow(
      'checksum',
    );
    const allButLastLine = text.slice(0, text.lastIndexOf('{"sha256"'));
    await expect(check(gzipSync(allButLastLine))).rejects.toThrow('end is missing');
    await expect(checkBackup(file, migrations)).rejects.toThrow('newer version');
  });

  test('can replace a database, since every migration undoes itself', async () => {
    const url = await createMigratedDatabase();
    await undoMigrations(url, migrations);
    const left = (await Connection.use(url, listTables)).map(({ name }) => name);
    expect(left.filter((name) => !STORE_TABLES.includes(name))).toEqual(['migrations']);
  });

  test("keeps every fee when the clients' part of the usage is undone", async () => {
    const url = await createMigratedDatabase();
    const ClientFees = migrations.find(({ name }) => name.startsWith('ClientFees'))!;
    const rows = await Connection.use(url, async (sql) => {
      await sql.query(`INSERT INTO usage_days VALUES
        ('t', 1, 'k', 'a', 1, 10, 1, ''), ('t', 1, 'k', 'a', 2, 20, 2, 'x'),
        ('t', 1, 'k', 'b', 4, 40, 4, 'x'), ('t', 1, 'k', 'b', 8, 80, 8, 'y')`);
      await new ClientFees().down(sql as QueryRunner);
      return sql.query('SELECT * FROM usage_days ORDER BY tool');
    });
    expect(rows.map((row) => Object.values(row).slice(3).join())).toEqual([
      'a,3,30,3',
      'b,12,120,12',
    ]);
  });

  test('is not restored without its keys, and a rotation waits for every server', async () => {
    const fresh = 'f'.repeat(64);
    await undoLater();
    const plain = join(tempFolder(), 'plain.backup');
    const taken = await operator(['backup', plain], { ENCRYPTION_KEYS: undefined });
    expect(taken.stdout).toContain('It holds no encryption key');
    const restored = await operator(['restore', plain, '--replace'], { ENCRYPTION_KEYS: fresh });
    const rotated = await operator(['rotate-key'], { ENCRYPTION_KEYS: `${fresh},${KEY}` });
    expect(restored).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(sealed.slice(0, 8)),
    });
    expect(rotated).toMatchObject({ code: 1, stderr: expect.stringContaining('A running server') });

    const { unreadable } = await resealAll(deployment(), parseKeys(fresh));
    expect(unreadable.get('later.settings')).toBe(1);
    expect((await resealAll(deployment(), parseKeys(`${fresh},${KEY}`))).unreadable.size).toBe(0);
    const [row] = await world.sql.query("SELECT settings FROM later WHERE tenant_id = 'a'");
    expect(new SecretBox(parseKeys(fresh)).open(row.settings.token, 'later/1')).toBe('пароль');
    expect(await resealAll(deployment(), parseKeys(fresh))).toEqual({
      count: 0,
      unreadable: new Map(),
    });
  }, 60_000);

  const undoLater = () => world.sql.query("DELETE FROM migrations WHERE name LIKE 'Later%'");
});

test('the embedded set-up rotates its key while it runs, and one file moves it to a new folder', async () => {
  const [from, to, backups] = [tempFolder(), join(tempFolder(), 'new'), tempFolder()];
  const start = async (folder: string) => {
    const args = ['--data-dir', folder, '--port', '0', '--sandbox-url', world.sandbox.url];
    const cli = startCli(['demo', '--json', ...args]);
    const { url, email, password, apiKey } = JSON.parse((await cli.lines(1))[0]!);
    const session = await new Http(url).ok('POST', '/v1/auth/login', { email, password });
    return { cli, owner: new Member(url, session, email), agent: new Agent(url, apiKey, '') };
  };
  const keys = () => JSON.parse(readFileSync(join(from, 'secrets.json'), 'utf8')).encryptionKeys;

  const first = await start(from);
  const oldKey = keys();
  const { items: campaigns } = await first.agent.result('list_campaigns');
  const rotated = await runOperator(['rotate-key', '--data-dir', from]);
  expect(rotated.stdout).toMatch(/^Sealed [1-9]\d* secrets again/);
  expect(keys()).toMatch(new RegExp(`^[0-9a-f]{64},${oldKey}$`));
  await first.owner.ok('POST', '/v1/connections', { platform: 'google_ads', sandbox: true });
  expect((await first.agent.result('list_campaigns')).items).toEqual(
    expect.arrayContaining(campaigns),
  );

  const file = /to (.+)/.exec(
    (await runOperator(['backup', backups, '--data-dir', from])).stdout,
  )![1]!;
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await checkBackup(file, migrations)).keyIds.size).toBe(1);
  await first.cli.kill('SIGTERM');
  const real = tempFolder();
  await loadSecrets(loadConfig({ DATA_DIR: real }));
  const checked = await checkBackup(file, migrations);
  for (const [settings, words] of [
    [{ DATA_DIR: real }, "holds a real server's data"],
    [{ DATA_DIR: to, DATABASE_URL: 'postgres://127.0.0.1/real' }, 'Unset DATABASE_URL'],
  ]) {
    await expect(prepareFiles(loadConfig(settings), checked, false)).rejects.toThrow(words);
  }
  expect(readdirSync(real)).toEqual(['secrets.json']);
  expect(await runCli(['restore', file, '--data-dir', to])).toMatchObject({ code: 0 });

  const { owner, agent } = await start(to);
  const keepKeyIds = (await owner.ok('GET', '/v1/restore/review')).keys.map(({ id }) => id);
  await owner.ok('POST', '/v1/restore/review', {
    keepKeyIds,
    keepMemberIds: [],
    keepAllowances: false,
  });
  expect((await agent.result('list_campaigns')).items).toEqual(expect.arrayContaining(campaigns));
}, 180_000);
