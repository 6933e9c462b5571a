import { type ClientLimit, isStillWithin, limitOf, type WithAccess } from '#libs/identity';
import type { Actor } from '#libs/kernel';
import type { RunRecord } from './runs.state.js';

type Started = Pick<RunRecord, 'clientIds' | 'startedAtMs'>;

/** Its transcript may hold whatever its key could read. */
export const isRunWithin = (state: WithAccess, run: Started, limit: ClientLimit): boolean =>
  isStillWithin(state, { clientIds: run.clientIds, sinceMs: run.startedAtMs }, limit);

export const seesRun = (state: WithAccess, actor: Actor, run: Started): boolean =>
  isRunWithin(state, run, limitOf(state, actor));
