import { chainStart } from '../store/chain.js';
import { eventCountOf, type EventStore, type StreamHead } from '../store/event-store.js';
import { pagesOf } from './pages.js';
import type { Projection } from './projections.js';
import { type Built, isLong, ShadowModel } from './shadow-model.js';

const MAX_GROUP_STREAMS = 50;
const MAX_GROUP_EVENTS = 10_000;

interface Rebuild {
  readonly databaseUrl: string;
  readonly store: EventStore;
  readonly streamPrefix: string;
  readonly streams: readonly StreamHead[];
  readonly projections: readonly Projection[];
  readonly onProgress: (doneEvents: number, totalEvents: number) => void;
}

/** A read model that was left as it was, for one stream. */
export interface RebuildFailure {
  readonly id: string;
  readonly projection: string;
  readonly error: unknown;
}

/** Short streams share a commit, which would otherwise cost far more than their events. */
function* inGroups(streams: readonly StreamHead[]): Generator<StreamHead[]> {
  for (const head of streams) if (isLong(head)) yield [head];
  const short = streams.filter((head) => !isLong(head));
  let [group, eventCount] = [[] as StreamHead[], 0];
  for (const head of short) {
    eventCount += head.revision + 1;
    if (group.push(head) < MAX_GROUP_STREAMS && eventCount < MAX_GROUP_EVENTS) continue;
    yield group;
    [group, eventCount] = [[], 0];
  }
  if (group.length > 0) yield group;
}

async function rebuildGroup(
  { store, streamPrefix }: Rebuild,
  models: readonly ShadowModel[],
  group: readonly StreamHead[],
  onPage: (eventCount: number) => void,
): Promise<RebuildFailure[]> {
  const failures: RebuildFailure[] = [];
  const isSound = ({ projection: { name } }: ShadowModel, id: string): boolean =>
    !failures.some((failure) => failure.id === id && failure.projection === name);
  function fail(model: ShadowModel, id: string, error: unknown): void {
    if (isSound(model, id)) failures.push({ id, projection: model.projection.name, error });
  }

  async function build({ stream, revision }: StreamHead): Promise<Built> {
    const id = stream.slice(streamPrefix.length);
    let last = chainStart(stream);
    try {
      for await (const page of pagesOf(store, stream, last, revision)) {
        const applying = models
          .filter((model) => isSound(model, id))
          .map((model) => model.apply(id, page).catch((error: unknown) => fail(model, id, error)));
        await Promise.all(applying);
        ({ last } = page);
        onPage(page.events.length);
      }
    } catch (error) {
      for (const model of models) fail(model, id, error);
    }
    return { stream, id, last };
  }

  for (const model of models) await model.makeRoom();
  const built: Built[] = [];
  for (const head of group) built.push(await build(head));
  // One at a time, so that the live projections get their turn in between.
  for (const model of models) {
    const sound = built.filter(({ id, last }) => isSound(model, id) && last.revision >= 0);
    const failed = await model
      .publish(store, sound)
      .catch((error: unknown) => sound.map(({ id }) => [id, error] as const));
    for (const [id, error] of failed) fail(model, id, error);
  }
  return failures;
}

/**
 * Makes read models again from the log, beside the live ones, which go on answering. A failure
 * stops only its own read model in its own stream.
 */
export async function rebuild(job: Rebuild): Promise<RebuildFailure[]> {
  const total = eventCountOf(job.streams);
  const models: ShadowModel[] = [];
  const failures: RebuildFailure[] = [];
  let done = 0;
  try {
    for (const projection of job.projections) {
      models.push(await ShadowModel.open(job.databaseUrl, projection));
    }
    for (const group of inGroups(job.streams)) {
      const failed = await rebuildGroup(job, models, group, (eventCount) => {
        done += eventCount;
        job.onProgress(done, total);
      });
      failures.push(...failed);
    }
  } finally {
    await Promise.all(models.map((model) => model.close()));
  }
  return failures;
}
