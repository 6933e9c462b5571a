export type { Follower } from './followers.js';
export { tenantAggregate } from './tenant-aggregate.js';
export { TenantHistory } from './tenant-history.js';
export { TenantLog } from './tenant-log.js';
export { type Caller, streamOf, TENANT_STREAM_PREFIX, Tenants } from './tenants.js';
export { timesSlice } from './times.slice.js';
