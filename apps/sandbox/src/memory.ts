import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';

export interface AppliedWrite {
  readonly platform: string;
  readonly operation: string;
  readonly targetId: string;
  /** The platform's own address of what changed. */
  readonly resourceName: string;
  /** The amount that a `set_budget` left. */
  readonly budgetMicros?: string;
}

type TimedWrite = AppliedWrite & { readonly atMs: number };

interface Contents {
  readonly writes: TimedWrite[];
  readonly worldsByPlatform: Map<string, Map<string, unknown>>;
}

/** What the platforms remember. With a file it outlives the process, as a real platform's does. */
export class Memory {
  private readonly contents: Contents;

  constructor(private readonly file?: string) {
    this.contents =
      file && existsSync(file)
        ? (deserialize(readFileSync(file)) as Contents)
        : { writes: [], worldsByPlatform: new Map() };
  }

  get writes(): readonly TimedWrite[] {
    return this.contents.writes;
  }

  /** One world per user of the platform. A world is plain data: no functions or class instances. */
  worlds<World>(platform: string): Map<string, World> {
    const { worldsByPlatform } = this.contents;
    if (!worldsByPlatform.has(platform)) worldsByPlatform.set(platform, new Map());
    return worldsByPlatform.get(platform) as Map<string, World>;
  }

  /** Call it once the writes are applied to their world, and before answering. */
  record(writes: readonly AppliedWrite[]): void {
    this.contents.writes.push(...writes.map((write) => ({ ...write, atMs: Date.now() })));
    this.save();
  }

  save(): void {
    if (!this.file) return;
    writeFileSync(`${this.file}.new`, serialize(this.contents));
    renameSync(`${this.file}.new`, this.file);
  }
}
