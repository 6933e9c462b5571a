export { AdsModule } from './ads.module.js';
export { adSettings, requireWholeClients } from './ads.options.js';
export { adScopeDirectory } from './connections/ad-scope-directory.js';
export type { CheckReport } from './connections/check/check-report.js';
export { Connections } from './connections/connections.js';
export { adAccountsSlice } from './connections/connections.slice.js';
export { AdTools } from './tools/ad-tools.js';

// What dashboards build their figures from.
export { AccountSource } from './analytics/account-source.js';
export { breakDown } from './analytics/breakdown.rules.js';
export { accountIdsOfClients } from './analytics/clients.rules.js';
export {
  type AccountDays,
  bucketsOf,
  datesOf,
  daysBefore,
  lengthOf,
  resolveRange,
} from './analytics/days.rules.js';
export { clientsField, dateField, filterFields, MAX_ACCOUNTS } from './analytics/fields.js';
export {
  changeOf,
  type Metric,
  METRICS,
  ratio,
  rounded,
  shown,
  VALUE_OF,
} from './analytics/figures.rules.js';
export { eachInTime } from './analytics/in-time.js';
export { poolsOf, rankInPools } from './analytics/ranking.rules.js';
export { ReadCache } from './analytics/read-cache.js';
export { addUp, sumAccount, type Sums, withoutUnmeasuredRevenue } from './analytics/sums.rules.js';
export type { AdAccount } from './port/account.js';
export type { MetricsRow } from './port/metrics.js';
export { platformOfferSchema } from './port/offer.js';
export { PLATFORM_OFFERS, titleOf } from './registry.js';
export type { AccountOpener } from './tools/open-campaign.js';
export { accountInScope, accountsInScope } from './tools/scope.rules.js';
export { accountsOf } from './connections/connections.slice.js';

// What the night watch judges by.
export { dispersionOf, surprise, usualValues } from './analytics/anomalies/baseline.rules.js';
export type { Campaign } from './port/campaign.js';
export type { AccountClient } from './port/platform.js';
