import { shown, spreadOf } from './report.mjs';

/**
 * Warms every side up, then lets them take turns, so that a slow spell of the machine hits all.
 * A side is `{ label, round(seconds) }`, and a round gives `{ perSecond }` or `{ ms }`, and
 * perhaps `p99Ms`. Returns each side's median and range, by side.
 */
export async function interleave(sides, { rounds, seconds }) {
  const rates = new Map(sides.map((side) => [side, []]));
  for (const side of sides) await measure('warm-up', side, seconds);
  for (let round = 1; round <= rounds; round += 1) {
    // Alternating the order keeps any side from always following the same neighbour.
    for (const side of round % 2 ? sides : sides.toReversed()) {
      rates.get(side).push(await measure(`round ${round}/${rounds}`, side, seconds));
    }
  }
  return new Map(sides.map((side) => [side, summarize(rates.get(side))]));
}

async function measure(stage, side, seconds) {
  const { perSecond, ms, p99Ms } = await side.round(seconds);
  const [figure, unit] = ms === undefined ? [perSecond, '/s'] : [ms, ' ms'];
  console.error(`${stage.padEnd(12)}${side.label.padEnd(28)}${shown(figure).padStart(7)}${unit}`);
  return { figure, p99Ms };
}

function summarize(rounds) {
  const p99s = rounds.flatMap(({ p99Ms }) => p99Ms ?? []);
  const p99Ms = p99s.length > 0 ? spreadOf(p99s).median : undefined;
  return { ...spreadOf(rounds.map(({ figure }) => figure)), p99Ms };
}
