import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it } from '@jest/globals';
import { answers, cleanUp, query, spawnApplication, start, tempFolder, until } from './harness.js';

const onLinux = process.platform === 'linux' ? it : it.skip;
const pidFile = (dataDir: string) => join(dataDir, 'postgres/data/postmaster.pid');
const postmasterOf = (dataDir: string) => Number.parseInt(readFileSync(pidFile(dataDir), 'utf8'));
const keeperOf = (pid: number) =>
  Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));

async function applicationWithOneRow() {
  const dataDir = await tempFolder();
  const application = spawnApplication(dataDir);
  const url = await application.nextLine();
  await query(url, 'CREATE TABLE kept AS SELECT 1 AS id');
  return { ...application, dataDir, url };
}

async function expectRowAfterRestart(dataDir: string) {
  expect(await query((await start(dataDir)).url, 'TABLE kept')).toEqual([{ id: 1 }]);
}

afterEach(cleanUp);

describe('embedded PostgreSQL', () => {
  it('stops when the application is killed', async () => {
    const { pid, dataDir, url } = await applicationWithOneRow();
    process.kill(pid, 'SIGKILL');
    await until(() => !existsSync(pidFile(dataDir)));
    expect(await answers(url)).toBe(false);
  });

  it('outlasts Ctrl-C, so that the application can drain', async () => {
    const { pid, url, nextLine } = await applicationWithOneRow();
    process.kill(-pid, 'SIGINT');
    expect(await nextLine()).toBe('interrupted');
    await expect(query(url, 'SELECT pg_sleep(0.2)')).resolves.toHaveLength(1);
  });

  it.each([
    ['application', 1],
    ['whole process group', -1],
  ])('starts again at once after kill -9 of the %s', async (_, sign) => {
    const { pid, dataDir } = await applicationWithOneRow();
    process.kill(sign * pid, 'SIGKILL');
    await expectRowAfterRestart(dataDir);
  });

  onLinux('takes over from a PostgreSQL whose keeper was killed too', async () => {
    const { pid, dataDir, url } = await applicationWithOneRow();
    for (const victim of [keeperOf(pid), pid]) process.kill(victim, 'SIGKILL');
    await expectRowAfterRestart(dataDir);
    expect(await answers(url)).toBe(false);
  });

  onLinux('recovers after everything is killed and its process id is reused', async () => {
    const { pid, dataDir } = await applicationWithOneRow();
    const bystander = await applicationWithOneRow();
    for (const victim of [keeperOf(pid), postmasterOf(dataDir), pid])
      process.kill(victim, 'SIGKILL');
    const stale = readFileSync(pidFile(dataDir), 'utf8');
    writeFileSync(pidFile(dataDir), stale.replace(/^\d+/, String(postmasterOf(bystander.dataDir))));

    await expectRowAfterRestart(dataDir);
    expect(await query(bystander.url, 'TABLE kept')).toEqual([{ id: 1 }]);
  });

  it('comes back at the same address when PostgreSQL alone is killed', async () => {
    const { dataDir, url } = await applicationWithOneRow();
    process.kill(postmasterOf(dataDir), 'SIGKILL');
    await until(() => answers(url));
    expect(await query(url, 'TABLE kept')).toEqual([{ id: 1 }]);
  });

  onLinux('starts after a crash in the middle of creating its data', async () => {
    const dataDir = await tempFolder();
    const folder = join(dataDir, 'postgres');
    const { pid } = spawnApplication(dataDir);
    await until(
      () =>
        existsSync(folder) &&
        readdirSync(folder).some((name) => existsSync(join(folder, name, 'data/PG_VERSION'))),
    );
    for (const victim of [-keeperOf(pid), pid]) process.kill(victim, 'SIGKILL');
    expect(existsSync(join(folder, 'data'))).toBe(false);

    expect(await answers((await start(dataDir)).url)).toBe(true);
    expect(readdirSync(folder).filter((name) => name.startsWith('initdb-'))).toEqual([]);
  });
});
