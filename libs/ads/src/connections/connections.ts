import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { asMember, type WithAccess } from '#libs/identity';
import { type JsonObject, orThrow, Refusal, RefusalError, validate } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { AdsOptions } from '../ads.options.js';
import { Platforms } from '../platforms.js';
import type { AdAccount } from '../port/account.js';
import type { AccountClient, AdPlatform, Discovery, Grant, PlatformId } from '../port/platform.js';
import { addConnection, findSandbox } from './connections.rules.js';
import { type Connection, connectionsOf } from './connections.slice.js';
import { CredentialStore } from './credential-store.js';

export type Connected = Connection & Pick<Discovery, 'skipped'>;

const REAL_CONNECTIONS_OFF = new Refusal(
  403,
  'real_connections_disabled',
  'This server takes sandbox accounts only. Send "sandbox": true, or use a server that is not a demo.',
);

const JUST_RECONNECTED = new Refusal(
  503,
  'connection_replaced',
  "The account's credentials were just replaced. Try again; if it lasts, connect the account again.",
);

function noAccounts({ skipped }: Discovery): Refusal {
  const reasons = skipped.slice(0, 3).map(({ externalId, reason }) => ` ${externalId}: ${reason}`);
  return new Refusal(
    422,
    'no_ad_accounts',
    `These credentials reach no usable ad account.${reasons.join('')}`,
  );
}

/** Adds a tenant's ad accounts, and opens them for tools. A refusal is thrown. */
@Injectable()
export class Connections {
  constructor(
    private readonly options: AdsOptions,
    private readonly platforms: Platforms,
    private readonly credentials: CredentialStore,
    private readonly tenants: Tenants<WithAccess>,
  ) {}

  async list(tenantId: string): Promise<readonly Connection[]> {
    return connectionsOf(await this.tenants.read(tenantId));
  }

  /** Adds every platform's sandbox accounts. A second call changes nothing. */
  async addSandboxAccounts(caller: Caller): Promise<void> {
    for (const { id } of this.platforms.all) await this.connectSandbox(caller, id);
  }

  async connectSandbox(caller: Caller, platformId: PlatformId): Promise<Connected> {
    const existing = findSandbox(await this.tenants.read(caller.tenantId), platformId);
    if (existing) return { ...existing, skipped: [] };
    return this.connect(caller, this.platform(platformId), {
      sandbox: true,
      tenantId: caller.tenantId,
    });
  }

  async connectReal(caller: Caller, platformId: PlatformId, input: unknown): Promise<Connected> {
    if (!this.options.allowRealConnections) throw new RefusalError(REAL_CONNECTIONS_OFF);
    const platform = this.platform(platformId);
    const credentials: JsonObject = orThrow(
      validate(platform.credentialsSchema, input, ['credentials']),
    );
    return this.connect(caller, platform, { sandbox: false, credentials });
  }

  async open(tenantId: string, account: AdAccount): Promise<AccountClient> {
    const platform = this.platform(account.platform);
    if (account.sandbox) return platform.open({ sandbox: true, tenantId }, account);
    const credentials = await this.credentials.find(tenantId, account.connectionId);
    if (!credentials) throw new RefusalError(JUST_RECONNECTED);
    return platform.open({ sandbox: false, credentials }, account);
  }

  private async connect(caller: Caller, platform: AdPlatform, grant: Grant): Promise<Connected> {
    const { tenantId, actor } = caller;
    const discovery = await platform.discover(grant);
    if (discovery.accounts.length === 0) throw new RefusalError(noAccounts(discovery));
    const connection: Connection = {
      id: randomUUID(),
      platform: platform.id,
      sandbox: grant.sandbox,
      accounts: discovery.accounts.map((account) => ({
        ...account,
        id: `${platform.id}:${account.externalId}`,
      })),
    };
    // Saved first, so that no account in the log is ever without its credentials.
    if (!grant.sandbox) await this.credentials.save(tenantId, connection.id, grant.credentials);
    const { reply } = await this.tenants.decide(caller, (tenant) =>
      asMember(tenant, actor, 'manage_connections', () => addConnection(tenant, connection)),
    );
    await this.credentials.remove(
      tenantId,
      reply instanceof Refusal ? [connection.id] : reply.replacedIds,
    );
    return { ...orThrow(reply).connection, skipped: discovery.skipped };
  }

  private platform(id: PlatformId): AdPlatform {
    const platform = this.platforms.find(id);
    if (platform) return platform;
    const known = this.platforms.all.map((each) => each.id).join(', ');
    throw new RefusalError(
      new Refusal(
        422,
        'platform_not_supported',
        `platform: this server connects ${known}, not ${id}.`,
      ),
    );
  }
}
