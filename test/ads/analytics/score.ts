import { examine } from '../../../libs/ads/src/analytics/anomalies/findings.rules.js';
import { inSlices } from '../../../libs/ads/src/analytics/in-time.js';
import { generateAccount, KINDS, type Sizes } from './planted.js';

export const FULL_SIZES: Sizes = {
  spend_spike: [2.5, 5],
  delivery_collapse: [0, 0.2],
  conversion_drop: [0, 0.2],
  cpc_jump: [1.8, 3],
};

export const SMALLER_SIZES: Sizes = {
  spend_spike: [1.8, 2.5],
  delivery_collapse: [0.2, 0.4],
  conversion_drop: [0.2, 0.4],
  cpc_jump: [1.5, 1.8],
};

export const SLIGHT_SIZES: Sizes = {
  spend_spike: [1.3, 1.8],
  delivery_collapse: [0.4, 0.7],
  conversion_drop: [0.4, 0.7],
  cpc_jump: [1.2, 1.5],
};

/** A finding is right if it is the first of a fault's campaign and kind that overlaps its days. */
export async function score(firstSeed: number, accounts: number, sizes: Sizes) {
  const tally = () => ({ planted: 0, reported: 0, right: 0 });
  const tallies = Object.fromEntries([...KINDS, 'all'].map((kind) => [kind, tally()]));
  const count = (kind: string, what: string) => [kind, 'all'].forEach((k) => tallies[k][what]++);
  for (let seed = firstSeed; seed < firstSeed + accounts; seed += 1) {
    const { rows, faults, paused, today } = generateAccount(seed, sizes);
    const range = { first: today - 7, last: today, today };
    const { findings } = await inSlices(
      examine(rows, range, (id) => (paused.has(id) ? 'paused' : 'active')),
    );
    for (const { kind } of findings) count(kind, 'reported');
    for (const { kind, campaignId, first, last } of faults) {
      count(kind, 'planted');
      const own = findings.filter((each) => each.kind === kind && each.campaignId === campaignId);
      if (own.some((each) => each.first <= last && first <= each.last)) count(kind, 'right');
    }
  }
  return Object.fromEntries(
    Object.entries(tallies).map(([kind, { planted, reported, right }]) => [
      kind,
      { planted, reported, right, precision: right / reported, recall: right / planted },
    ]),
  );
}
