import { availableParallelism, cpus } from 'node:os';

const rounded = (value, digits) => Number(value.toFixed(digits));
const ratioOf = ({ ours, peer }) => ours.median / peer.median;
/** Rounded down, so that a near miss never reads as the goal. */
const shownRatio = (pair) => Math.floor(ratioOf(pair) * 100) / 100;
const worstOf = (pairs) => pairs.toSorted((a, b) => ratioOf(a) - ratioOf(b))[0];

/** A result is `{ name, goal, pairs }`, with one `{ era, ours, peer }` for each protocol era. */
export function toJson(results) {
  const items = results.map(({ name, pairs }) => {
    const worst = worstOf(pairs);
    return {
      name,
      ours: rounded(worst.ours.median, 1),
      peer: rounded(worst.peer.median, 1),
      ratio: shownRatio(worst),
    };
  });
  return JSON.stringify({ items });
}

export function toTable(results) {
  const rate = ({ median, lowest, highest }) =>
    `${median.toFixed(0)} (${lowest.toFixed(0)}-${highest.toFixed(0)})`;
  const verdict = (pair, goal) => `${goal}, ${ratioOf(pair) >= goal ? 'met' : 'missed'}`;
  const rows = [
    ['Benchmark', 'Era', 'Ours/s (range)', 'Peer/s (range)', 'Ratio', 'Goal'],
    ...results.flatMap(({ name, goal, pairs }) =>
      pairs.map((pair) => [
        name,
        pair.era ?? '',
        rate(pair.ours),
        rate(pair.peer),
        shownRatio(pair).toFixed(2),
        pair === worstOf(pairs) ? verdict(pair, goal) : '',
      ]),
    ),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (row) => row.map((cell, column) => cell.padEnd(widths[column])).join('  ');
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`;
  return [...rows.map((row) => line(row).trimEnd()), '', machine].join('\n');
}
