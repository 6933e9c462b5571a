import type { Recorded } from '#libs/kernel';
import { chainStart, readAfter } from '../store/chain.js';
import type { EventStore } from '../store/event-store.js';
import type { Checkpoints } from '../subscriptions/checkpoints.js';
import type { Folded } from './aggregate.js';
import { type Occasion, type StateCaches, StateSaver } from './state-saver.js';

export interface StateSources<State> extends StateCaches<State> {
  readonly store: EventStore;
  readonly checkpoints: Checkpoints;
}

export type AdvanceListener<State> = (
  stream: string,
  state: State,
  events: readonly Recorded[],
  /** Whether this node wrote them just now. */
  isOwn: boolean,
) => void;

/** One stream's stored events, folded and kept in memory. */
export class StreamState<State> {
  private readonly saver: StateSaver<State>;

  private constructor(
    private readonly stream: string,
    private readonly sources: StateSources<State>,
    private readonly onAdvance: AdvanceListener<State>,
    public current: Folded<State>,
  ) {
    this.saver = new StateSaver(stream, sources, current);
  }

  static async load<State>(
    stream: string,
    sources: StateSources<State>,
    onAdvance: AdvanceListener<State>,
  ): Promise<StreamState<State>> {
    const { aggregate, store, snapshots, checkpoints } = sources;
    // A log that lacks what a consumer has seen was rewritten or rolled back, and acting on it
    // could send a write twice.
    const checkSeen = async (): Promise<void> => {
      const places = new Map(
        (await checkpoints.of(stream)).map((seen) => [`${seen.revision}:${seen.hash}`, seen]),
      );
      for (const seen of places.values()) await readAfter(store, stream, seen, 0);
    };
    const [snapshot] = await Promise.all([
      snapshots.load<State>(stream, aggregate.version),
      checkSeen(),
    ]);
    const start = snapshot ?? { ...chainStart(stream), state: aggregate.initialState };
    const loaded = new StreamState(stream, sources, onAdvance, start);
    await loaded.catchUp();
    return loaded;
  }

  async catchUp(): Promise<void> {
    const { aggregate, store } = this.sources;
    for (;;) {
      const { events, last, isFull } = await readAfter(store, this.stream, this.current);
      let { state } = this.current;
      for (const event of events) state = aggregate.evolve(state, event);
      // Listeners act on what they are told, so they hear only of the stream's end.
      if (!isFull) return this.advance({ ...last, state }, events, false);
      this.current = { ...last, state };
      this.saver.pass(this.current);
    }
  }

  advance(folded: Folded<State>, events: readonly Recorded[], isOwn: boolean): void {
    this.current = folded;
    if (events.length > 0) this.onAdvance(this.stream, folded.state, events, isOwn);
    this.saver.pass(folded);
    if (this.saver.isSnapshotDue(folded, 'busy')) void this.saver.saveSnapshot(folded);
  }

  async saveIfDue(occasion: Occasion): Promise<void> {
    const { saver, current } = this;
    if (saver.isSnapshotDue(current, occasion)) await saver.saveSnapshot(current);
  }
}
