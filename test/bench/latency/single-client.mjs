import { interleave } from '../interleave.mjs';
import { MODERN } from '../load/mcp-caller.mjs';
import { ourCallSides, ourCycleSides } from '../ours/sides.mjs';
import { dbosSides, usualDesignSides } from '../peers/sides.mjs';

const LONGEST_ROUND_SECONDS = 2;
const ALONE = { concurrency: 1 };

const byLatency = (sides) =>
  sides
    .filter(({ era = MODERN }) => era === MODERN)
    .map(({ label, round }) => ({
      label,
      async round(seconds) {
        const { p50Ms, p99Ms } = await round(seconds);
        return { ms: p50Ms, p99Ms };
      },
    }));

/** How long one operation takes when nothing else is in flight, so that nothing can be batched. */
export async function compareSingleClient(testbed, { rounds, seconds }) {
  const results = [];
  for (const [name, startOurs, startPeer] of [
    ['single-call', ourCallSides, usualDesignSides],
    ['single-cycle', ourCycleSides, dbosSides],
  ]) {
    const [ours] = byLatency(await startOurs(testbed, undefined, ALONE.concurrency));
    const [peer] = byLatency(await startPeer(testbed, ALONE));
    const times = await interleave([ours, peer], {
      rounds,
      seconds: Math.min(seconds, LONGEST_ROUND_SECONDS),
    });
    results.push({ name, unit: 'ms', pairs: [{ ours: times.get(ours), peer: times.get(peer) }] });
  }
  return results;
}
