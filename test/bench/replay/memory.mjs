import { equal } from 'node:assert/strict';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { once } from '../report.mjs';
import { countersign } from './command.mjs';

const SERVER = new URL('../ours/server.mjs', import.meta.url);
const PEAK_MEMORY = new URL('peak-memory.mjs', import.meta.url).href;
const GOAL = 1.5;

/** The peak memory, in MiB, of each process that exports or verifies the log as it stands. */
export async function measureMemory(testbed, log) {
  const [file, peakFile] = ['log.jsonl', 'peak'].map((name) => join(testbed.folder, name));
  const peak = async () => Number(await readFile(peakFile, 'utf8')) / 1_024;
  const execArgv = ['--import', `${PEAK_MEMORY}?to=${encodeURIComponent(peakFile)}`];

  // A node of its own: the one that wrote the log has a peak from writing it, which would hide this.
  const options = { env: log.env };
  const server = await testbed.start('replay-export', SERVER, options, execArgv);
  const { email, password } = log.tenant.login;
  const signIn = ['--url', server.url, '--email', email];
  const exported = await countersign(
    ['audit', 'export', '-o', file, ...signIn],
    {},
    execArgv,
    password,
  );
  const download = await peak();
  await server.stop();
  const exportPeak = await peak();

  const verified = await countersign(['audit', 'verify', file, '--json'], {}, execArgv);
  equal(JSON.parse(verified.stdout).events, log.eventCount);
  await rm(file);
  console.error(
    `export took ${exported.seconds.toFixed(1)} s, and verify ${verified.seconds.toFixed(1)} s`,
  );
  return { export: exportPeak, download, verify: await peak() };
}

/** On the whole log, against a tenth of it. */
export const compareMemory = (whole, tenth) =>
  Object.keys(whole).map((name) => ({
    name: `replay-${name}-memory`,
    goal: GOAL,
    unit: 'MiB',
    pairs: [{ ours: once(whole[name]), peer: once(tenth[name]) }],
  }));
