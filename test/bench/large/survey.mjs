import { shown, spreadOf } from '../report.mjs';
import { inputsFor } from './inputs.mjs';
import { GIVE_UP_AFTER_MS, probesOf } from './probes.mjs';

const MAX_TRIES = 3;
// What is slower than this is tried once, so that the survey stays short.
const TRY_AGAIN_UNDER_MS = 100;

async function time(run) {
  const signal = AbortSignal.timeout(GIVE_UP_AFTER_MS);
  const startMs = performance.now();
  await run(signal).catch((error) => {
    if (!signal.aborted) throw error;
  });
  return Math.min(performance.now() - startMs, GIVE_UP_AFTER_MS);
}

async function timeInTurns(runs) {
  const times = runs.map(() => []);
  do {
    for (const [side, run] of runs.entries()) times[side].push(await time(run));
  } while (times[0].length < MAX_TRIES && times.every((own) => own.at(-1) < TRY_AGAIN_UNDER_MS));
  return times.map((own) => spreadOf(own).median);
}

const cell = (ms) => (ms < GIVE_UP_AFTER_MS ? shown(ms) : `>${GIVE_UP_AFTER_MS}`).padStart(8);

/** A table of every read on the large tenant and on the small one, the widest gap in time first. */
export async function survey(tenants, pattern) {
  const inputs = await Promise.all(tenants.map(inputsFor));
  const probes = await Promise.all(tenants.map((tenant, side) => probesOf(tenant, inputs[side])));
  const [rows, refused] = [[], []];
  for (const name of [...probes[0].keys()].filter((each) => pattern.test(each))) {
    try {
      const [large, small] = await timeInTurns(probes.map((own) => own.get(name)));
      rows.push({ name, large, small });
    } catch (error) {
      // A value that a field does not take, or a member who may not ask, is no gap in the survey.
      const isExpected = name.endsWith(')') && !/^(internal|database|store)/.test(error.message);
      if (!isExpected) refused.push(`${name}: ${error.message}`);
    }
  }
  await Promise.all(inputs.map(({ cleanUp }) => cleanUp()));
  const lines = rows
    .toSorted((a, b) => b.large - b.small - (a.large - a.small))
    .map(({ name, large, small }) => `${cell(large)}${cell(small)}${cell(large / small)}  ${name}`);
  return [
    '\nLarge ms Small ms  Ratio  Request',
    ...lines,
    `\nNot timed, for want of an input: ${refused.join('; ') || 'nothing'}\n`,
  ].join('\n');
}
