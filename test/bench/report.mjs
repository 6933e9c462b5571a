import { availableParallelism, cpus } from 'node:os';

const rounded = (value, digits) => Number(value.toFixed(digits));
const ratioOf = ({ ours, peer }) => ours.median / peer.median;
/** Rounded to the worse side, so that a near miss never reads as the goal. */
const shownRatio = (pair, unit) => (unit ? Math.ceil : Math.floor)(ratioOf(pair) * 100) / 100;
const worstOf = (pairs) => pairs.toSorted((a, b) => ratioOf(a) - ratioOf(b))[0];

/** A figure that is measured a single time. */
export const once = (figure) => ({ median: figure, lowest: figure, highest: figure });

export function spreadOf(figures) {
  const sorted = figures.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const median = (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
  return { median, lowest: sorted[0], highest: sorted.at(-1) };
}

export const shown = (figure) => figure.toFixed(figure < 100 ? 1 : 0);

/**
 * A result is `{ name, goal, pairs }`, with one `{ era, ours, peer }` for each protocol era. Its
 * figures are rates, or with a `unit` costs in it, and then the goal is the highest ratio allowed.
 */
export function toJson(results) {
  const items = results.map(({ name, pairs, unit }) => {
    const worst = worstOf(pairs);
    return {
      name,
      ours: rounded(worst.ours.median, 1),
      peer: rounded(worst.peer.median, 1),
      ratio: shownRatio(worst, unit),
    };
  });
  return JSON.stringify({ items });
}

export function toTable(results) {
  const figure = ({ median, lowest, highest, p99Ms }, unit) =>
    `${shown(median)}${unit ? ` ${unit}` : '/s'} (${shown(lowest)}-${shown(highest)})` +
    (p99Ms === undefined ? '' : `, p99 ${shown(p99Ms)} ms`);
  const verdict = (pair, goal, unit) => {
    if (goal === undefined) return '';
    const isMet = unit ? ratioOf(pair) <= goal : ratioOf(pair) >= goal;
    return `${unit ? 'at most ' : ''}${goal}, ${isMet ? 'met' : 'missed'}`;
  };
  const rows = [
    ['Benchmark', 'Era', 'Ours (range)', 'Peer (range)', 'Ratio', 'Goal'],
    ...results.flatMap(({ name, goal, pairs, unit }) =>
      pairs.map((pair) => [
        name,
        pair.era ?? '',
        figure(pair.ours, unit),
        figure(pair.peer, unit),
        shownRatio(pair, unit).toFixed(2),
        pair === worstOf(pairs) ? verdict(pair, goal, unit) : '',
      ]),
    ),
  ];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const line = (row) => row.map((cell, column) => cell.padEnd(widths[column])).join('  ');
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`;
  return [...rows.map((row) => line(row).trimEnd()), '', machine].join('\n');
}
