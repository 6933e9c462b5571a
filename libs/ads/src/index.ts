export { AdsModule } from './ads.module.js';
export { adSettings, requireWholeClients } from './ads.options.js';
export { adScopeDirectory } from './connections/ad-scope-directory.js';
export type { CheckReport } from './connections/check/check-report.js';
export { Connections } from './connections/connections.js';
export { adAccountsSlice } from './connections/connections.slice.js';
export { AdTools } from './tools/ad-tools.js';
