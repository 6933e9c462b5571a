import { shown, spreadOf } from '../report.mjs';
import { inputsFor } from './inputs.mjs';
import { probesOf } from './probes.mjs';

const MAX_TRIES = 3;
// What is slower than this is tried once, so that the survey stays short.
const TRY_AGAIN_UNDER_MS = 100;

async function time(run) {
  const startMs = performance.now();
  const reply = await run();
  return { ms: performance.now() - startMs, isCutOff: reply?.isCutOff };
}

async function timeInTurns(runs) {
  const tries = runs.map(() => []);
  do {
    for (const [side, run] of runs.entries()) tries[side].push(await time(run));
  } while (tries[0].length < MAX_TRIES && tries.every((own) => own.at(-1).ms < TRY_AGAIN_UNDER_MS));
  const [large, small] = tries.map((own) => spreadOf(own.map(({ ms }) => ms)).median);
  return { large, small, isCutOff: tries[0][0].isCutOff };
}

function lineOf({ name, large, small, isCutOff }) {
  const more = isCutOff ? '>' : '';
  const cells = [more + shown(large), shown(small), more + shown(large / small)];
  return `${cells.map((cell) => cell.padStart(8)).join(' ')}  ${name}`;
}

/** A table of every read on the large tenant and on the small one, the widest gap in time first. */
export async function survey(tenants, pattern) {
  const inputs = await Promise.all(tenants.map(inputsFor));
  const probes = await Promise.all(tenants.map((tenant, side) => probesOf(tenant, inputs[side])));
  const [rows, refused] = [[], []];
  for (const name of [...probes[0].keys()].filter((each) => pattern.test(each))) {
    try {
      rows.push({ name, ...(await timeInTurns(probes.map((own) => own.get(name)))) });
    } catch (error) {
      // A value that a field does not take, or a member who may not ask, is no gap in the survey.
      const isExpected = name.endsWith(')') && !/^(internal|database|store)/.test(error.message);
      if (!isExpected) refused.push(`${name}: ${error.message}`);
    }
  }
  await Promise.all(inputs.map(({ cleanUp }) => cleanUp()));
  const lines = rows.toSorted((a, b) => b.large - b.small - (a.large - a.small)).map(lineOf);
  return [
    '\nLarge ms Small ms    Ratio  Request',
    ...lines,
    `\nNot timed, for want of an input: ${refused.join('; ') || 'nothing'}\n`,
  ].join('\n');
}
