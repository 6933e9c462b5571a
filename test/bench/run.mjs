// Runs the benchmarks that docs/benchmarks.md describes. This process is the load generator.
import { manyTenantSides, usualManyTenantSides } from './cluster/many-tenants.mjs';
import { oneNodeSides, twoNodeSides } from './cluster/two-nodes.mjs';
import { interleave } from './interleave.mjs';
import { compareLargeTenant } from './large/sides.mjs';
import { compareFlood } from './latency/flood.mjs';
import { compareSingleClient } from './latency/single-client.mjs';
import { parseOptions } from './options.mjs';
import { ourCallSides, ourCycleSides } from './ours/sides.mjs';
import { bareSdkSides, dbosSides, usualDesignSides } from './peers/sides.mjs';
import { mcpProxySides, ourProxySides } from './proxy/sides.mjs';
import { compareReplay } from './replay/sides.mjs';
import { toJson, toTable } from './report.mjs';
import { compareReports } from './reports/sides.mjs';
import { soak } from './soak.mjs';
import { withTestbed } from './testbed.mjs';

const BENCHMARKS = [
  { name: 'metered-call', goal: 4, startOurs: ourCallSides, startPeer: usualDesignSides },
  { name: 'bare-sdk', goal: 1.5, startOurs: ourCallSides, startPeer: bareSdkSides },
  { name: 'approval-cycle', goal: 3, startOurs: ourCycleSides, startPeer: dbosSides },
  {
    name: 'proxy',
    goal: 1,
    startOurs: ourProxySides,
    startPeer: mcpProxySides,
    longestRoundSeconds: 2,
  },
  { name: 'many-tenants', goal: 2, startOurs: manyTenantSides, startPeer: usualManyTenantSides },
  { name: 'two-nodes', goal: 0.7, startOurs: twoNodeSides, startPeer: oneNodeSides },
];

/** Each of these gives results of its own kind. */
const COMPARISONS = {
  'single-client': compareSingleClient,
  flood: compareFlood,
  report: compareReports,
  replay: compareReplay,
};
/** These are long, and run only when named. */
const ON_REQUEST = { 'large-tenant': compareLargeTenant, soak };

/** Measures one workload of ours in turns with the peer of each of `benchmarks`. */
async function compare(testbed, benchmarks, options) {
  const ourSides = await benchmarks[0].startOurs(testbed, options.profileDir);
  const peerSides = [];
  for (const { startPeer } of benchmarks) peerSides.push(await startPeer(testbed));

  const sidesByEra = ourSides.flatMap((side, era) => [side, ...peerSides.map((peer) => peer[era])]);
  const rates = await interleave(sidesByEra, {
    ...options,
    seconds: Math.min(options.seconds, benchmarks[0].longestRoundSeconds ?? Infinity),
  });
  return benchmarks.map(({ name, goal }, benchmark) => ({
    name,
    goal,
    pairs: ourSides.map((side, era) => ({
      era: side.era,
      ours: rates.get(side),
      peer: rates.get(peerSides[benchmark][era]),
    })),
  }));
}

const results = [];
try {
  const options = parseOptions(
    [...BENCHMARKS.map(({ name }) => name), ...Object.keys(COMPARISONS)],
    Object.keys(ON_REQUEST),
  );
  const chosen = BENCHMARKS.filter(({ name }) => options.names.includes(name));
  for (const workload of new Set(chosen.map(({ startOurs }) => startOurs))) {
    const benchmarks = chosen.filter(({ startOurs }) => startOurs === workload);
    results.push(...(await withTestbed((testbed) => compare(testbed, benchmarks, options))));
  }
  for (const [name, measure] of Object.entries({ ...COMPARISONS, ...ON_REQUEST })) {
    if (!options.names.includes(name)) continue;
    results.push(...(await withTestbed((testbed) => measure(testbed, options))));
  }
  console.log(options.json ? toJson(results) : toTable(results));
} catch (error) {
  if (results.length > 0) console.error(toTable(results));
  console.error(`The benchmark failed: ${error.message}`);
  process.exit(1);
}
