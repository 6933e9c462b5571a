import { createSecretKey } from 'node:crypto';
import { type DynamicModule, Module } from '@nestjs/common';
import { CqrsModule } from '@nestjs/cqrs';
import { AdsModule, adScopeDirectory, AdTools } from '#libs/ads';
import { AgentRunsModule } from '#libs/agent-runs';
import { AuditModule, AuditOptions } from '#libs/audit';
import { BillingModule, type StripeAccount } from '#libs/billing';
import { DashboardsModule, DashboardTools } from '#libs/dashboards';
import { Database, SecretBox } from '#libs/database';
import { EventStore } from '#libs/event-store';
import { type CallObserver, GateModule, GateOptions, type Tool } from '#libs/gate';
import { IdentityModule, IdentityOptions, OpeningBalance, ScopeDirectory } from '#libs/identity';
import { Clock, toMicros } from '#libs/kernel';
import { LedgerModule, StartingCredit } from '#libs/ledger';
import { Mailer } from '#libs/mail';
import { McpModule, McpOptions } from '#libs/mcp';
import { NotificationsModule, NotificationsOptions } from '#libs/notifications';
import { Outbound } from '#libs/outbound';
import { Deployment, RecoveryModule } from '#libs/recovery';
import { SharedRedis } from '#libs/redis';
import { TenantHistory, type TenantLog, Tenants } from '#libs/tenant';
import { UpstreamsModule, upstreamScopeDirectory } from '#libs/upstreams';
import { WatchModule } from '#libs/watch';
import type { Config } from './config.js';
import type { Secrets } from './data-folder.js';
import { secretBoxOf } from './encryption-keys.js';
import { CatalogController } from './http/catalog.controller.js';
import { HealthController } from './http/health.controller.js';
import { LiveController } from './http/live.controller.js';
import { VERSION } from './version.js';

/** The only tools that the execution saga will run. A write tool that is missing here stops the start. */
const EXECUTION_WHITELIST = [
  'manage_campaign',
  'adjust_bid',
  'adjust_budget',
  'create_ad',
  'add_negative_keywords',
  'remove_negative_keywords',
];

export interface Extensions {
  /** Served beside the built-in tools. */
  readonly tools?: readonly Tool[];
  readonly executionWhitelist?: readonly string[];
  readonly isDemo?: boolean;
  /** For the server's own sandbox, if that port is free. */
  readonly sandboxPort?: number;
  /** No setting turns it on: an emulated payment must never buy real credit. */
  readonly takesSandboxPayments?: boolean;
  readonly clock?: Clock;
}

interface AppParts extends Extensions {
  readonly config: Config;
  readonly secrets: Secrets;
  readonly log: TenantLog;
  readonly observeCall?: CallObserver;
  readonly deployment: Deployment;
  readonly clock: Clock;
  readonly publicUrl: string;
  readonly sandboxUrl: string;
  readonly stripe?: StripeAccount;
}

/** The composition root: the one place that knows every feature. */
@Module({
  imports: [
    CqrsModule.forRoot(),
    IdentityModule,
    LedgerModule,
    GateModule,
    RecoveryModule,
    AgentRunsModule,
    McpModule,
    UpstreamsModule,
    AuditModule,
    NotificationsModule,
  ],
  controllers: [CatalogController, HealthController, LiveController],
})
export class AppModule {
  static register(parts: AppParts): DynamicModule {
    const { config, secrets, log, clock, publicUrl } = parts;
    const identityOptions: IdentityOptions = {
      publicUrl,
      jwtKey: createSecretKey(secrets.jwtSecret, 'utf8'),
      isSignupOpen: config.SIGNUP === 'open',
      defaultCurrency: config.BILLING_CURRENCY,
    };
    const gateOptions = (adTools: AdTools, dashboardTools: DashboardTools): GateOptions => ({
      publicUrl,
      tools: [...adTools.tools, ...dashboardTools.tools, ...(parts.tools ?? [])],
      executionWhitelist: [...EXECUTION_WHITELIST, ...(parts.executionWhitelist ?? [])],
      sendTimeoutMs: config.SEND_TIMEOUT_MS,
      unpaidCallsPerMinute: config.UNPAID_CALLS_PER_MINUTE,
      observeCall: parts.observeCall,
    });
    const notificationsOptions: NotificationsOptions = {
      publicUrl,
      settings: config,
      isWorker: config.ROLE !== 'api',
    };
    const credit = new StartingCredit(config.BILLING_CURRENCY, toMicros(config.STARTING_CREDIT));
    const providers = [
      { provide: Clock, useValue: clock },
      { provide: Database, useValue: log.database },
      { provide: EventStore, useValue: log.store },
      { provide: Deployment, useValue: parts.deployment },
      { provide: SharedRedis, useValue: log.redis },
      { provide: TenantHistory, useValue: log.history },
      { provide: Tenants, useValue: log.tenants },
      { provide: SecretBox, useValue: secretBoxOf(config, secrets) },
      { provide: Mailer, useValue: new Mailer(config) },
      {
        provide: Outbound,
        useValue: new Outbound({ allowedRanges: config.OUTBOUND_ALLOWED_RANGES }),
      },
      { provide: IdentityOptions, useValue: identityOptions },
      { provide: ScopeDirectory, useValue: { ...adScopeDirectory, ...upstreamScopeDirectory } },
      { provide: OpeningBalance, useValue: credit },
      { provide: GateOptions, useFactory: gateOptions, inject: [AdTools, DashboardTools] },
      { provide: NotificationsOptions, useValue: notificationsOptions },
      { provide: AuditOptions, useValue: { signingKey: config.AUDIT_SIGNING_KEY } },
      { provide: McpOptions, useValue: { publicUrl, version: VERSION } satisfies McpOptions },
    ];
    const ads = AdsModule.register({
      sandboxUrl: parts.sandboxUrl,
      allowRealConnections: !parts.isDemo,
      publicUrl,
      settings: config,
    });
    return {
      module: AppModule,
      global: true,
      imports: [
        ads,
        BillingModule.register({ publicUrl, stripe: parts.stripe }),
        DashboardsModule.register(ads, { publicUrl }),
        WatchModule.register(ads),
      ],
      providers,
      exports: providers,
    };
  }
}
