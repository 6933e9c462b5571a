import { Database } from '#libs/database';
import {
  Backlog,
  Checkpoints,
  type ConsumerLag,
  HeadWatch,
  type EventStore,
  Milestones,
  type OpenStore,
  type Projection,
  Projections,
  RecentAppends,
  type Saga,
  Sagas,
  Snapshots,
  StreamRunner,
  Turns,
  WakeUps,
  Worker,
} from '#libs/event-store';
import { type Clock, type Slice, stateOf, type TenantState } from '#libs/kernel';
import { SharedRedis } from '#libs/redis';
import { tenantAggregate } from './tenant-aggregate.js';
import { TenantHistory } from './tenant-history.js';
import { TENANT_STREAM_PREFIX, Tenants } from './tenants.js';
import { timesSlice } from './times.slice.js';

export interface TenantLogOptions {
  readonly databaseUrl: string;
  /** Closed with the log. */
  readonly opened: OpenStore;
  readonly redisUrl?: string;
  readonly clock: Clock;
  readonly slices: readonly Slice[];
  readonly projections: readonly Projection[];
  /** The part of a state that milestones keep. */
  readonly abridge: (state: TenantState) => object;
}

/** Assembles the store, the runner and the consumers of tenants' streams, and owns their pools. */
export class TenantLog {
  /** For read models and ordinary tables. */
  readonly database: Database;
  readonly store: EventStore;
  readonly redis: SharedRedis;
  readonly tenants: Tenants<TenantState>;
  readonly history: TenantHistory;
  // Transactions wait on the store and on turns, so sharing one pool with them could deadlock.
  private readonly opened: OpenStore;
  private readonly turnsDatabase: Database;
  private readonly runner: StreamRunner<TenantState>;
  private readonly projections: Projections;
  private readonly clock: Clock;
  private readonly consumerNames: string[] = [];
  private worker: Worker | undefined;

  constructor(options: TenantLogOptions) {
    const { databaseUrl, opened, redisUrl, clock, slices, projections, abridge } = options;
    this.clock = clock;
    this.redis = new SharedRedis(redisUrl);
    this.database = new Database(databaseUrl, 10);
    this.opened = opened;
    this.turnsDatabase = new Database(databaseUrl, 4);
    const store = (this.store = opened.store);
    const recent = new RecentAppends();
    const aggregate = tenantAggregate([timesSlice, ...slices]);
    const milestones = new Milestones<TenantState>(opened.database, aggregate.version, (state) => ({
      state: abridge(state),
      latestMs: stateOf(timesSlice, state).latestMs,
    }));
    this.runner = new StreamRunner({
      aggregate,
      milestones,
      store,
      recent,
      snapshots: new Snapshots(opened.database),
      checkpoints: new Checkpoints(opened.database),
      turns: new Turns(this.turnsDatabase),
      clock,
    });
    this.projections = new Projections({
      streamPrefix: TENANT_STREAM_PREFIX,
      projections,
      store,
      recent,
      database: this.database,
      clock,
    });
    const heads = new HeadWatch(this.database);
    this.tenants = new Tenants(this.runner, this.projections, heads);
    this.history = new TenantHistory(this.tenants, milestones);
    const moves = new WakeUps(this.redis, 'moved');
    this.runner.onAdvance((stream, _state, _events, isOwn) => {
      heads.moved(stream);
      if (isOwn) moves.send(stream);
    });
    const movedElsewhere = (stream: string): void => {
      heads.moved(stream);
      this.tenants.movedElsewhere(stream);
    };
    moves.listen(movedElsewhere);
    opened.onMovedElsewhere(movedElsewhere);
  }

  /** A node that is no worker only wakes the workers, and projects what its own queries wait for. */
  startConsumers<State, Command>(
    sagas: readonly Saga<State, Command>[],
    dispatch: (command: Command) => Promise<unknown>,
    isWorker = true,
  ): void {
    const owed = new Sagas({
      streamPrefix: TENANT_STREAM_PREFIX,
      sagas,
      runner: this.runner as StreamRunner<unknown> as StreamRunner<State>,
      database: this.database,
      wakeUps: new WakeUps(this.redis, 'due'),
      clock: this.clock,
      dispatch,
    });
    const consumers = [owed, this.projections];
    this.consumerNames.push(...consumers.flatMap(({ names }) => names));
    if (!isWorker) return;
    this.worker = new Worker(this.database, TENANT_STREAM_PREFIX, consumers);
    this.worker.start();
  }

  /** Over all tenants, whichever worker has them. */
  consumerLag(): Promise<ConsumerLag[]> {
    const backlog = new Backlog(this.database, TENANT_STREAM_PREFIX, this.consumerNames);
    return backlog.lag(this.clock.nowMs());
  }

  /** Starts no more work, and waits for the work in hand. Commands are still decided. */
  async stopConsumers(): Promise<void> {
    await this.worker?.stop();
    this.worker = undefined;
    await this.projections.stop();
    this.tenants.endWaits();
  }

  async close(): Promise<void> {
    await this.stopConsumers();
    await this.runner.stop();
    this.redis.close();
    const pools = [this.database, this.opened, this.turnsDatabase];
    await Promise.all(pools.map((pool) => pool.close()));
  }
}
