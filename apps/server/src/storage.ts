import { adAccountsSlice } from '#libs/ads';
import { runSlices, runsProjection } from '#libs/agent-runs';
import { abridgeForReplay } from '#libs/audit';
import { topUpsProjection, topUpsSlice } from '#libs/billing';
import { dashboardsProjection, dashboardsSlice } from '#libs/dashboards';
import { migrate } from '#libs/database';
import { startEmbeddedPostgres } from '#libs/embedded-postgres';
import { openStore } from '#libs/event-store';
import { gateProjections, gateSlices } from '#libs/gate';
import { accessSlice } from '#libs/identity';
import { type Clock, RefusalError } from '#libs/kernel';
import { ledgerProjection, ledgerSlice, usageProjection } from '#libs/ledger';
import { channelsSlice } from '#libs/notifications';
import { afterRestoreSlice, announcePresence, type Deployment } from '#libs/recovery';
import { TenantLog } from '#libs/tenant';
import { upstreamsSlice } from '#libs/upstreams';
import { watchSlice } from '#libs/watch';
import { migrations } from '#migrations';
import { type Config, StartupError } from './config.js';
import { sealingKeyOf } from './encryption-keys.js';

const TENANT_SLICES = [
  accessSlice,
  ledgerSlice,
  topUpsSlice,
  ...gateSlices,
  adAccountsSlice,
  ...runSlices,
  upstreamsSlice,
  dashboardsSlice,
  watchSlice,
  afterRestoreSlice,
  channelsSlice,
];
export const PROJECTIONS = [
  ledgerProjection,
  usageProjection,
  topUpsProjection,
  ...gateProjections,
  runsProjection,
  dashboardsProjection,
];

export interface Storage {
  readonly log: TenantLog;
  readonly deployment: Deployment;
  close(): Promise<void>;
}

/** Node reports a refused connection to a name with several addresses without any message. */
const reasonOf = (error: unknown): string => {
  if (error instanceof RefusalError && error.cause) return reasonOf(error.cause);
  const first: unknown = error instanceof AggregateError ? error.errors[0] : error;
  return first instanceof Error ? first.message : String(first);
};

export interface OpenDatabase {
  readonly url: string;
  stop(): Promise<void>;
}

/** Opens the database that the settings name, or the embedded one, and brings its tables up to date. */
export async function openDatabase(config: Config, isRestoring = false): Promise<OpenDatabase> {
  const postgres = config.DATABASE_URL
    ? { url: config.DATABASE_URL, stop: (): Promise<void> => Promise.resolve() }
    : await startEmbeddedPostgres({ dataDir: config.DATA_DIR });
  let leave: (() => Promise<void>) | undefined;
  async function stop(): Promise<void> {
    await leave?.();
    await postgres.stop();
  }
  try {
    if (!isRestoring) leave = await announcePresence(postgres.url, sealingKeyOf(config));
    await migrate(postgres.url, migrations);
  } catch (error) {
    await stop();
    const which = config.DATABASE_URL ? 'that DATABASE_URL names' : `in ${config.DATA_DIR}`;
    throw new StartupError(`The database ${which} cannot be used: ${reasonOf(error)}`);
  }
  return { url: postgres.url, stop };
}

/** Refuses a store that lacks events, unless a restore is about to supply them. */
export async function openStorage(
  config: Config,
  clock: Clock,
  { open = openDatabase, isRestoring = false } = {},
): Promise<Storage> {
  const postgres = await open(config, isRestoring);
  const settings = { databaseUrl: postgres.url, eventStoreDb: config.EVENTSTORE_URL };
  const opened = await openStore(settings, { isRestoring }).catch(async (error: unknown) => {
    await postgres.stop();
    throw error;
  });
  const log = new TenantLog({
    databaseUrl: postgres.url,
    opened,
    redisUrl: config.REDIS_URL,
    clock,
    slices: TENANT_SLICES,
    projections: PROJECTIONS,
    abridge: abridgeForReplay,
  });
  return {
    log,
    deployment: {
      databaseUrl: postgres.url,
      database: log.database,
      store: log.store,
      isStoreInDatabase: !config.EVENTSTORE_URL,
      projections: PROJECTIONS,
      tenants: log.tenants as Deployment['tenants'],
      clock,
    },
    async close() {
      await log.close();
      await postgres.stop();
    },
  };
}
