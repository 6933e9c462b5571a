/**
 * Warms every side up, then lets them take turns, so that a slow spell of the machine hits all.
 * A side is `{ label, round(seconds) }`, and a round gives `{ perSecond }` or `{ ms }`.
 * Returns each side's median and range, by side.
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
  const { perSecond, ms } = await side.round(seconds);
  const [figure, unit] = ms === undefined ? [perSecond, '/s'] : [ms, ' ms'];
  console.error(
    `${stage.padEnd(12)}${side.label.padEnd(28)}${figure.toFixed(0).padStart(7)}${unit}`,
  );
  return figure;
}

function summarize(rates) {
  const sorted = rates.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const median = (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
  return { median, lowest: sorted[0], highest: sorted.at(-1) };
}
