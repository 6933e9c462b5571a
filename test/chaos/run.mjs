// `npm run chaos`: see docs/chaos.md.
import { setMaxListeners } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { check } from './checker/check.mjs';
import { Cluster } from './cluster/cluster.mjs';
import { GUARDS } from './cluster/server-copy.mjs';
import { exercise } from './exercise.mjs';
import { Client } from './load/client.mjs';
import { parseOptions } from './options.mjs';
import { print, summarise } from './report.mjs';

const [PASSED, FAILED, NO_VERDICT] = [0, 1, 2];
const MINUTES_TO_START_AND_FINISH = 15;

const say = (text) => console.error(`${process.uptime().toFixed(0).padStart(5)} s  ${text}`);

async function record(folder, options, ending) {
  const cluster = new Cluster(folder, ending);
  const client = new Client(cluster);
  const aborted = new Promise((resolve) => ending.signal.addEventListener('abort', resolve));
  // Closing ends every wait, on a process or on an answer.
  const closed = aborted.then(() => Promise.all([client.close(), cluster.close()]));
  try {
    await cluster.start(options);
    return await exercise(cluster, client, options, say);
  } catch (error) {
    throw ending.signal.reason ?? error;
  } finally {
    ending.abort();
    await closed;
    // It may have been starting at the time.
    await cluster.postgres?.stop();
  }
}

function verdictOn({ isComplete }, summary, violations, { without, minutes }) {
  if (without) {
    const { caughtBy } = GUARDS[without];
    const blind = caughtBy.find((rule) => violations[rule].length === 0);
    if (!blind) {
      return [
        PASSED,
        `Without the ${without} guard "${caughtBy.join('" and "')}" failed, as expected.`,
      ];
    }
    if (isComplete) return [FAILED, `The ${without} guard was gone, and "${blind}" passed.`];
  } else if (Object.values(violations).flat().length > 0) return [FAILED, 'A rule was broken.'];
  if (!isComplete) return [NO_VERDICT, `The run reached its limit of ${minutes} minutes.`];
  if (summary.writes === 0) return [FAILED, 'No write reached the platform.'];
  return [PASSED, 'Every rule held.'];
}

async function main() {
  const options = parseOptions(process.argv.slice(2));
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  let isInterrupted = false;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      isInterrupted = true;
      ending.abort(new Error(`Stopped by ${signal}.`));
    });
  }
  const limit = options.minutes + MINUTES_TO_START_AND_FINISH;
  setTimeout(() => ending.abort(new Error(`No verdict after ${limit} minutes.`)), limit * 60_000);

  const folder = await mkdtemp(join(tmpdir(), 'countersign-chaos-'));
  say(
    `Seed ${options.seed}, on ${options.eventStoreUrl ? 'EventStoreDB' : 'PostgreSQL'}, in ${folder}`,
  );
  let exitCode = NO_VERDICT;
  try {
    const records = await record(folder, options, ending);
    await writeFile(join(folder, 'records.json'), JSON.stringify(records));
    const violations = check(records);
    const summary = summarise(records);
    print(summary, violations);
    const [code, verdict] = verdictOn(records, summary, violations, options);
    console.log(`\n${verdict} Seed ${options.seed}, ${process.uptime().toFixed(0)} seconds.`);
    return (exitCode = code);
  } finally {
    if (options.keep || (exitCode !== PASSED && !isInterrupted))
      say(`The logs are kept in ${folder}`);
    else await rm(folder, { recursive: true, force: true });
  }
}

process.exit(
  await main().catch((error) => {
    console.error(error.name === 'Error' || error.code ? error.message : error);
    return NO_VERDICT;
  }),
);
