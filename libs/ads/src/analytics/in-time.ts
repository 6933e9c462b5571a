import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { refusalFor } from '#libs/http';
import { Refusal } from '#libs/kernel';

const MAX_AT_ONCE = 16;

const OUT_OF_TIME = new Refusal(
  503,
  'out_of_time',
  'The call ran out of time before this was read. Ask again, or ask about fewer accounts or days.',
);

/**
 * Does the work for a few items at a time, and answers once `timeUp` fires at the latest. Whatever
 * goes wrong with one item is that item's outcome. Work that has not begun by then never does.
 */
export async function eachInTime<Item, Value>(
  items: readonly Item[],
  timeUp: AbortSignal,
  work: (item: Item) => Promise<Value>,
): Promise<{ item: Item; outcome: Value | Refusal }[]> {
  const inTurn = pLimit(MAX_AT_ONCE);
  let giveUp = (): void => undefined;
  const late = new Promise<Refusal>((resolve) => (giveUp = () => resolve(OUT_OF_TIME)));
  timeUp.addEventListener('abort', giveUp);
  const attempt = async (item: Item): Promise<Value | Refusal> =>
    timeUp.aborted ? OUT_OF_TIME : work(item);
  const outcomes = await Promise.all(
    items.map(async (item) => ({
      item,
      outcome: await Promise.race([inTurn(attempt, item).catch(refusalFor), late]),
    })),
  );
  // Through the races, the listener would keep every outcome in memory until the time is up.
  timeUp.removeEventListener('abort', giveUp);
  return outcomes;
}

/** Runs a long computation step by step, so that other tenants' calls are served meanwhile. */
export async function inSlices<Result>(steps: Generator<void, Result>): Promise<Result> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await setImmediate();
  }
}
