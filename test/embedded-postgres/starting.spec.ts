import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chown, cp, mkdir, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, describe, expect, it } from '@jest/globals';
import {
  answers,
  cleanUp,
  copyOfInstall,
  query,
  spawnApplication,
  start,
  tempFolder,
  until,
} from './harness.js';

const NOBODY = { uid: 65_534, gid: 65_534 };
const isRoot = process.getuid?.() === 0;
const canBecomeNobody = isRoot && spawnSync(process.execPath, ['-v'], NOBODY).status === 0;
const modeOf = async (path: string) => (await stat(path)).mode & 0o777;

afterEach(cleanUp);

async function installedWithoutScripts(mode: number) {
  const install = await copyOfInstall(mode);
  const files = await readdir(install, { recursive: true, withFileTypes: true });
  for (const link of files.filter((file) => file.isSymbolicLink())) {
    await rm(join(link.parentPath, link.name));
  }
  return install;
}

describe('embedded PostgreSQL', () => {
  it('keeps its data in the folder it is given, across a restart and a copy', async () => {
    const dataDir = join(await tempFolder(), 'новая папка');
    const first = await start(dataDir);
    await query(first.url, 'CREATE TABLE kept AS SELECT 1 AS id');
    await first.stop();
    expect(await answers(first.url)).toBe(false);

    const copy = await tempFolder();
    await cp(dataDir, copy, { recursive: true });
    for (const folder of [dataDir, copy]) {
      expect(await query((await start(folder)).url, 'TABLE kept')).toEqual([{ id: 1 }]);
    }
  });

  it('is durable, on loopback only, and takes settings', async () => {
    const { url } = await start(await tempFolder(), { max_connections: 37 });
    const expected = {
      fsync: 'on',
      synchronous_commit: 'on',
      listen_addresses: '127.0.0.1',
      unix_socket_directories: '',
      max_connections: '37',
    };
    const settings = await query(
      url,
      'SELECT json_object_agg(name, setting) AS all FROM pg_settings',
    );
    expect(settings).toMatchObject([{ all: expected }]);
  });

  it('folds and sorts Cyrillic', async () => {
    const { url } = await start(await tempFolder());
    const rows = await query(url, `SELECT 'ЁЖ' ILIKE 'ёж' AS folds, 'ё' < 'я' AS sorts`);
    expect(rows).toEqual([{ folds: true, sorts: true }]);
  });

  it('demands a password that only the owner can read, and opens no folder to others', async () => {
    const dataDir = await tempFolder();
    const { url } = await start(dataDir);
    const guess = Object.assign(new URL(url), { password: 'postgres' });

    await expect(query(guess.href, 'SELECT 1')).rejects.toThrow('password authentication failed');
    expect(await query(url, 'SELECT DISTINCT auth_method FROM pg_hba_file_rules')).toEqual([
      { auth_method: 'scram-sha-256' },
    ]);
    expect(await modeOf(join(dataDir, 'postgres/password'))).toBe(0o600);
    expect(await modeOf(join(dataDir, 'postgres'))).toBe(0o700);
    expect(await modeOf(dataDir)).toBe(0o700);
  });

  it('gives a folder to one of several servers, and tells the others why not', async () => {
    const dataDir = await tempFolder();
    const starts = await Promise.allSettled([start(dataDir), start(dataDir), start(dataDir)]);
    const winners = starts.filter((attempt) => attempt.status === 'fulfilled');
    const refusal = new Error(`Another server is already using ${dataDir}.`);

    expect(starts.filter((attempt) => attempt.status === 'rejected')).toEqual([
      { status: 'rejected', reason: refusal },
      { status: 'rejected', reason: refusal },
    ]);
    expect(await answers(winners[0]!.value.url)).toBe(true);
  });

  it('says why it cannot start, and leaves the folder usable', async () => {
    const dataDir = await tempFolder();
    await expect(start(dataDir, { max_connections: 'many' })).rejects.toThrow(
      /^PostgreSQL did not start: .*"max_connections".*$/,
    );
    await (await start(dataDir)).stop();

    await rm(join(dataDir, 'postgres/password'));
    await expect(start(dataDir)).rejects.toThrow('password file is missing');
  });

  it('runs from a closed folder, installed without scripts', async () => {
    const install = await installedWithoutScripts(0o700);
    const application = spawnApplication('.countersign', { cwd: install });
    const url = await application.nextLine();
    await query(url, 'CREATE EXTENSION pg_trgm');
    const [binaries] = await query(url, `SELECT setting FROM pg_config WHERE name = 'BINDIR'`);

    expect(existsSync(join(install, '.countersign/postgres/data/PG_VERSION'))).toBe(true);
    expect(await modeOf(install)).toBe(0o700);
    application.finish();
    // Only root needs a copy of the binaries, which must not stay behind.
    await until(() => existsSync(String(binaries?.setting)) !== isRoot);
  });

  (canBecomeNobody ? it : it.skip)(
    'runs as an ordinary user who cannot write to the install, and then as root',
    async () => {
      const install = await installedWithoutScripts(0o755);
      const dataDir = join(install, 'data');
      await mkdir(dataDir);
      await chown(dataDir, NOBODY.uid, NOBODY.gid);
      const application = spawnApplication(dataDir, { cwd: install, ...NOBODY });
      await query(await application.nextLine(), 'CREATE TABLE kept AS SELECT 1 AS id');
      application.finish();
      await application.exited;

      expect(await query((await start(dataDir)).url, 'TABLE kept')).toEqual([{ id: 1 }]);
      expect(await stat(join(dataDir, 'postgres/data'))).toMatchObject(NOBODY);
    },
  );
});
