import type { Decision, EventDraft, Recorded } from '#libs/kernel';
import type { Link } from '../store/chain.js';

/** How a stream's events fold into state. State is never changed in place. */
export interface Aggregate<State> {
  /** Snapshots of any other version are ignored. */
  readonly version: string;
  readonly initialState: State;
  evolve(state: State, event: Recorded): State;
  /** Consequences that belong in the same append as `event`, given the state just after it. */
  react(state: State, event: Recorded): readonly EventDraft[];
}

/** Pure, and free to run more than once: after a conflict it is decided again. */
export type Rule<State, Reply> = (state: State, nowMs: number) => Decision<EventDraft, Reply>;

export interface Folded<State> extends Link {
  readonly state: State;
}
