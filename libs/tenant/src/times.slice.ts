import type { Slice } from '#libs/kernel';

export interface Times {
  readonly latestMs: number;
  /** The most that any event's time has been behind an earlier event's, as nodes' clocks differ. */
  readonly lagMs: number;
}

export const timesSlice: Slice<Times> = {
  name: 'times',
  version: 1,
  initialState: { latestMs: 0, lagMs: 0 },
  evolve(state, { atMs }) {
    const { latestMs, lagMs } = state;
    if (atMs > latestMs) return { latestMs: atMs, lagMs };
    return latestMs - atMs > lagMs ? { latestMs, lagMs: latestMs - atMs } : state;
  },
};
