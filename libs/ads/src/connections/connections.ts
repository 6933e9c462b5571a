import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { asMember, type WithAccess } from '#libs/identity';
import { orThrow, Refusal, RefusalError, validate } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { AdsOptions } from '../ads.options.js';
import { Platforms } from '../platforms.js';
import type { AdAccount } from '../port/account.js';
import type { Credentials, Grant } from '../port/grant.js';
import type { AccountClient, Discovery } from '../port/platform.js';
import { PLATFORM_IDS } from '../registry.js';
import { addConnection, findSandbox } from './connections.rules.js';
import { type Connection, connectionsOf } from './connections.slice.js';
import { CredentialStore } from './credential-store.js';
import { TokenStore } from './token-store.js';

type Where = Pick<Connection, 'platform' | 'sandbox'>;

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
    private readonly tokens: TokenStore,
    private readonly tenants: Tenants<WithAccess>,
  ) {}

  async list(tenantId: string): Promise<readonly Connection[]> {
    return connectionsOf(await this.tenants.read(tenantId));
  }

  /** Adds every platform's sandbox accounts. A second call changes nothing. */
  async addSandboxAccounts(caller: Caller): Promise<void> {
    for (const id of PLATFORM_IDS) await this.connectSandbox(caller, id);
  }

  async connectSandbox(caller: Caller, platform: string): Promise<Connected> {
    const existing = findSandbox(await this.tenants.read(caller.tenantId), platform);
    if (existing) return { ...existing, skipped: [] };
    const credentials = this.platforms.get(platform).definition.sandboxCredentials(caller.tenantId);
    return this.connect(caller, { platform, sandbox: true }, credentials);
  }

  async connectReal(caller: Caller, platform: string, input: unknown): Promise<Connected> {
    if (!this.options.allowRealConnections) throw new RefusalError(REAL_CONNECTIONS_OFF);
    const { credentialsSchema } = this.platforms.get(platform).definition;
    const credentials = orThrow(validate(credentialsSchema, input, ['credentials']));
    return this.connect(caller, { platform, sandbox: false }, credentials);
  }

  async open(tenantId: string, account: AdAccount): Promise<AccountClient> {
    const { definition, adapter } = this.platforms.get(account.platform);
    const credentials = account.sandbox
      ? definition.sandboxCredentials(tenantId)
      : await this.credentials.find(tenantId, account.connectionId);
    if (!credentials) throw new RefusalError(JUST_RECONNECTED);
    return adapter.open(this.grant(tenantId, account.connectionId, account, credentials), account);
  }

  private grant(tenantId: string, id: string, where: Where, credentials: Credentials): Grant {
    const baseUrl = this.platforms.baseUrl(where.platform, where.sandbox);
    return { id, baseUrl, credentials, tokens: this.tokens.keeperFor(tenantId, id) };
  }

  private async connect(
    caller: Caller,
    where: Where,
    credentials: Credentials,
  ): Promise<Connected> {
    const { tenantId, actor } = caller;
    const id = randomUUID();
    const grant = this.grant(tenantId, id, where, credentials);
    const discovery = await this.platforms.get(where.platform).adapter.discover(grant);
    if (discovery.accounts.length === 0) throw new RefusalError(noAccounts(discovery));
    const accounts = discovery.accounts.map((account) => ({
      ...account,
      id: `${where.platform}:${account.externalId}`,
    }));
    const connection: Connection = { id, ...where, accounts };
    // Saved first, so that no account in the log is ever without its credentials.
    if (!where.sandbox) await this.credentials.save(tenantId, id, credentials);
    const { reply } = await this.tenants.decide(caller, (tenant) =>
      asMember(tenant, actor, 'manage_connections', () => addConnection(tenant, connection)),
    );
    await this.credentials.remove(tenantId, reply instanceof Refusal ? [id] : reply.replacedIds);
    return { ...orThrow(reply).connection, skipped: discovery.skipped };
  }
}
