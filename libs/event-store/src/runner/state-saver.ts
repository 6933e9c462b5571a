import { Logger } from '@nestjs/common';
import type { Link } from '../store/chain.js';
import type { Aggregate, Folded } from './aggregate.js';
import { type Milestones, stretchOf } from './milestones.js';
import type { Snapshots } from './snapshots.js';

/**
 * How far a stream must be past its snapshot for another to be saved. Large states are saved less
 * often, so that saving costs the same per event at any size.
 */
const WORTH_A_SNAPSHOT = {
  busy: { events: 5_000, bytesPerEvent: 7 },
  eachMinute: { events: 500, bytesPerEvent: 300 },
  leaving: { events: 1, bytesPerEvent: Infinity },
};
// A shorter stream is replayed as fast as its snapshot would load.
const MIN_EVENTS_FOR_A_SNAPSHOT = 50;
const MILESTONE_BYTES_PER_EVENT = 40;

export type Occasion = keyof typeof WORTH_A_SNAPSHOT;

export interface StateCaches<State> {
  readonly aggregate: Aggregate<State>;
  readonly snapshots: Snapshots;
  readonly milestones?: Milestones<State>;
}

/** Decides when one stream's state is saved. Nothing depends on that succeeding. */
export class StateSaver<State> {
  private snapshotRevision: number;
  private snapshotBytes = 0;
  private stretch: number;
  private nextMilestoneRevision = 0;

  constructor(
    private readonly stream: string,
    private readonly caches: StateCaches<State>,
    start: Link,
  ) {
    this.snapshotRevision = start.revision;
    this.stretch = stretchOf(start);
  }

  isSnapshotDue({ revision }: Link, occasion: Occasion): boolean {
    if (revision < MIN_EVENTS_FOR_A_SNAPSHOT) return false;
    const { events, bytesPerEvent } = WORTH_A_SNAPSHOT[occasion];
    return revision - this.snapshotRevision >= events + this.snapshotBytes / bytesPerEvent;
  }

  async saveSnapshot(folded: Folded<State>): Promise<void> {
    const { aggregate, snapshots } = this.caches;
    this.snapshotRevision = folded.revision;
    this.snapshotBytes = await this.orWarn(snapshots.save(this.stream, aggregate.version, folded));
  }

  /** Saves a milestone if the stream has entered a new stretch. */
  pass(folded: Folded<State>): void {
    const { milestones } = this.caches;
    if (!milestones || stretchOf(folded) === this.stretch) return;
    this.stretch = stretchOf(folded);
    if (folded.revision < this.nextMilestoneRevision) return;
    void this.orWarn(milestones.save(this.stream, folded)).then((bytes) => {
      this.nextMilestoneRevision = folded.revision + bytes / MILESTONE_BYTES_PER_EVENT;
    });
  }

  private orWarn(saving: Promise<number>): Promise<number> {
    return saving.catch((error: unknown) => {
      new Logger('Snapshots').warn({ msg: 'State not saved', stream: this.stream, error });
      return 0;
    });
  }
}
