import { shown, spreadOf } from '../report.mjs';
import { WRITE_TOOL } from '../workload.mjs';
import { commandProbes } from './commands.mjs';
import { inputsFor } from './inputs.mjs';
import { openBrowser, pageProbes } from './pages.mjs';
import { readProbes } from './reads.mjs';
import { INTERFACES } from './request.mjs';
import { writeProbes } from './writes.mjs';

const MAX_TRIES = 5;
// A probe is repeated only within this time, so that the survey stays short.
const TRY_AGAIN_WITHIN_MS = 2_000;

/** Runs one probe on each tenant in turns, and gives a row for each step that it timed. */
async function timeInTurns(probes) {
  const steps = new Map();
  const timerOf = (side) => async (name, step) => {
    const startMs = performance.now();
    const reply = await step();
    const tries = steps.get(name) ?? steps.set(name, [[], []]).get(name);
    tries[side].push({ ms: performance.now() - startMs, isCutOff: reply?.isCutOff });
    return reply;
  };
  const endMs = performance.now() + TRY_AGAIN_WITHIN_MS;
  for (let turn = 0; turn < MAX_TRIES && performance.now() < endMs; turn++) {
    for (const side of turn % 2 ? [1, 0] : [0, 1]) await probes[side](timerOf(side));
  }
  return [...steps].map(([name, tries]) => {
    const [large, small] = tries.map((own) => spreadOf(own.map(({ ms }) => ms)).median);
    return { name, large, small, isCutOff: tries[0][0].isCutOff };
  });
}

function lineOf({ name, large, small, isCutOff }) {
  const more = isCutOff ? '>' : '';
  const cells = [more + shown(large), shown(small), more + shown(large / small)];
  return `${cells.map((cell) => cell.padStart(8)).join(' ')}  ${name}`;
}

async function offerOf({ http, agency }) {
  const { paths } = await http.get('/openapi.json');
  const { items } = await http.get('/v1/tools?limit=1000', agency.keys[0].key);
  return { paths, tools: items.filter(({ name }) => name !== WRITE_TOOL) };
}

const namesIn = ({ paths, tools }) => [
  ...Object.entries(paths)
    .filter(([path]) => !/^\/(mcp|v1\/tools\/)/.test(path))
    .flatMap(([path, own]) => Object.keys(own).map((method) => `${method.toUpperCase()} ${path}`)),
  ...Object.keys(INTERFACES).flatMap((via) => tools.map(({ name }) => `${via} ${name}`)),
];

/** A table of every request on the large tenant and on the small one, the widest gap in time first. */
export async function survey(testbed, tenants, pattern) {
  const offer = await offerOf(tenants[0]);
  const inputs = await Promise.all(tenants.map(inputsFor));
  const browser = await openBrowser();
  testbed.defer(() => browser?.close());
  const probesOf = async (tenant, side) =>
    new Map([
      ...readProbes(tenant, inputs[side], offer),
      ...writeProbes(tenant, inputs[side]),
      ...commandProbes(tenant, inputs[side]),
      ...(browser ? await pageProbes(tenant, inputs[side], browser) : []),
    ]);
  const probes = await Promise.all(tenants.map(probesOf));
  const rows = new Map();
  const failures = browser ? [] : ['Console: Chromium is not on PATH or in CHROMIUM_PATH'];
  for (const name of [...probes[0].keys()].filter((each) => pattern.test(each))) {
    try {
      for (const row of await timeInTurns(probes.map((own) => own.get(name)))) {
        if (!rows.has(row.name)) rows.set(row.name, row);
      }
    } catch (error) {
      // A value that a field does not take, or a member who may not ask, is no gap in the survey.
      const isExpected = name.endsWith(')') && !/^(internal|database|store)/.test(error.message);
      if (!isExpected) failures.push(`${name}: ${error.message}`);
    }
  }
  await browser?.close();
  await Promise.all(inputs.map(({ cleanUp }) => cleanUp()));
  const missed = namesIn(offer).filter((name) => pattern.test(name) && !rows.has(name));
  const gapOf = ({ large, small }) => large - small;
  return [
    '\nLarge ms Small ms    Ratio  Request',
    ...[...rows.values()].sort((a, b) => gapOf(b) - gapOf(a)).map(lineOf),
    `\nRefused: ${failures.join('; ') || 'nothing'}`,
    `\nNot timed, for want of an input: ${missed.join('; ') || 'nothing'}\n`,
  ].join('\n');
}
