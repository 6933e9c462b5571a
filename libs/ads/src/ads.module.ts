import { type DynamicModule, Module } from '@nestjs/common';
import { ExecutedWrites } from '#libs/gate';
import { AdsOptions } from './ads.options.js';
import { PaceController } from './analytics/pace/pace.controller.js';
import { ReportFiles } from './analytics/report/report-files.js';
import { ReportsController } from './analytics/report/reports.controller.js';
import { CampaignsController } from './campaigns/campaigns.controller.js';
import { ChangesController } from './campaigns/changes.controller.js';
import { RecentController } from './campaigns/recent.controller.js';
import { AccountsController } from './connections/accounts.controller.js';
import { CheckController } from './connections/check/check.controller.js';
import { ConnectionOptionsController } from './connections/connection-options.controller.js';
import { ConnectionsController } from './connections/connections.controller.js';
import { Connections } from './connections/connections.js';
import { ConsentFlow } from './connections/consent-flow.js';
import { ConsentStore } from './connections/consent-store.js';
import { CredentialStore } from './connections/credential-store.js';
import { GrantHealth } from './connections/grant-health.js';
import { Grants } from './connections/grants.js';
import { SecretSweeper } from './connections/secret-sweeper.js';
import { TokenStore } from './connections/token-store.js';
import { Platforms } from './platforms.js';
import { AdTools } from './tools/ad-tools.js';

@Module({
  controllers: [
    ConnectionOptionsController,
    ConnectionsController,
    AccountsController,
    CheckController,
    CampaignsController,
    RecentController,
    ChangesController,
    ReportsController,
    PaceController,
  ],
  providers: [
    ExecutedWrites,
    Platforms,
    CredentialStore,
    TokenStore,
    Grants,
    GrantHealth,
    Connections,
    ConsentStore,
    ConsentFlow,
    SecretSweeper,
    ReportFiles,
    AdTools,
  ],
  exports: [Connections, AdTools],
})
export class AdsModule {
  static register(options: AdsOptions): DynamicModule {
    return { module: AdsModule, providers: [{ provide: AdsOptions, useValue: options }] };
  }
}
