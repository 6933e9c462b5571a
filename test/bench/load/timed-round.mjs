import { createHistogram } from 'node:perf_hooks';

/**
 * Keeps `concurrency` operations in flight for `seconds`. The clock stops only after the last one
 * and `settle` have finished, so work that a side puts off still counts against it.
 */
export async function timedRound({ seconds, concurrency, operate, settle }) {
  const startedAtMs = performance.now();
  let endsAtMs = startedAtMs + seconds * 1_000;
  const latencies = createHistogram();

  async function work(worker) {
    try {
      while (performance.now() < endsAtMs) {
        const sentAtNs = process.hrtime.bigint();
        await operate(worker);
        latencies.record(process.hrtime.bigint() - sentAtNs);
      }
    } finally {
      // One failure ends the round for every worker.
      endsAtMs = 0;
    }
  }

  await Promise.all(Array.from({ length: concurrency }, (_, worker) => work(worker)));
  await settle?.();
  const { count } = latencies;
  const [p50Ms, p99Ms] = [50, 99].map((percentile) => latencies.percentile(percentile) / 1e6);
  return { count, perSecond: count / ((performance.now() - startedAtMs) / 1_000), p50Ms, p99Ms };
}

/** One operation that does each of `operations` in turn. */
export function inRotation(operations) {
  let count = 0;
  return () => operations[count++ % operations.length]();
}
