import { setTimeout } from 'node:timers/promises';

/** Repeats a check until it stops throwing. Its last error fails the test. */
export async function eventually<Result>(
  check: () => Promise<Result> | Result,
  timeoutMs = 15_000,
) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await setTimeout(25);
    }
  }
}
