import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { asMember, type WithAccess } from '#libs/identity';
import { invalidInput, orThrow, Refusal, RefusalError, validate } from '#libs/kernel';
import { type Caller, Tenants } from '#libs/tenant';
import { Platforms } from '../platforms.js';
import type { AdAccount } from '../port/account.js';
import { MAIN_SLOT, type TokenSet } from '../port/grant.js';
import type { AccountClient, Discovery } from '../port/platform.js';
import { PLATFORM_OFFERS } from '../registry.js';
import { addConnection, findWorkingSandbox, removeConnection } from './connections.rules.js';
import type { Connection } from './connections.slice.js';
import { CredentialStore, type WayIn } from './credential-store.js';
import { GrantHealth } from './grant-health.js';
import { Grants } from './grants.js';

export type Connected = Connection & Pick<Discovery, 'skipped'>;

function noAccounts({ skipped }: Discovery): Refusal {
  const reasons = skipped.slice(0, 3).map(({ externalId, reason }) => ` ${externalId}: ${reason}`);
  return new Refusal(
    422,
    'no_ad_accounts',
    `These credentials reach no usable ad account.${reasons.join('')}`,
  );
}

/** Adds and removes a tenant's ad accounts, and opens them for tools. A refusal is thrown. */
@Injectable()
export class Connections {
  constructor(
    private readonly platforms: Platforms,
    private readonly credentials: CredentialStore,
    private readonly grants: Grants,
    private readonly health: GrantHealth,
    private readonly tenants: Tenants<WithAccess>,
  ) {}

  async open(tenantId: string, account: AdAccount): Promise<AccountClient> {
    const grant = await this.grants.of(tenantId, account.connectionId);
    const client = this.platforms.get(account.platform).adapter.open(grant, account);
    return this.health.watch(tenantId, account, grant.tokens, client);
  }

  /** The accounts that the connection's grant reaches now. */
  async discover(
    tenantId: string,
    { id, platform }: Pick<Connection, 'id' | 'platform'>,
  ): Promise<Discovery> {
    const grant = await this.grants.of(tenantId, id);
    const { adapter } = this.platforms.get(platform);
    const discovering = grant.tokens.withNewest(() => adapter.discover(grant));
    return this.health.watchDiscovery(tenantId, id, discovering);
  }

  /** Adds every platform's sandbox accounts. A second call changes nothing. */
  async addSandboxAccounts(caller: Caller): Promise<void> {
    for (const { id, hasSandbox } of PLATFORM_OFFERS) {
      if (hasSandbox) await this.connectSandbox(caller, id);
    }
  }

  async connectSandbox(caller: Caller, platform: string, isRoster = false): Promise<Connected> {
    const kind = { platform, ...(isRoster && { isRoster }) };
    const existing = findWorkingSandbox(await this.tenants.read(caller.tenantId), kind);
    if (existing) return { ...existing, skipped: [] };
    const { definition } = this.platforms.get(platform);
    const user = `${isRoster ? 'roster-' : ''}${caller.tenantId}`;
    const credentials = orThrow(
      definition.sandboxCredentials?.(user) ??
        invalidInput(`sandbox: ${definition.title} has none`),
    );
    return this.connect(caller, { ...kind, sandbox: true, isByConsent: false, credentials });
  }

  async connectReal(caller: Caller, platform: string, input: unknown): Promise<Connected> {
    const { credentialsSchema } = this.platforms.getReal(platform).definition;
    const credentials = orThrow(validate(credentialsSchema, input, ['credentials']));
    return this.connect(caller, { platform, sandbox: false, isByConsent: false, credentials });
  }

  /** `consented` is the main token, where consent has just given one. */
  async connect(caller: Caller, wayIn: WayIn, consented?: TokenSet): Promise<Connected> {
    const { tenantId, actor } = caller;
    const id = randomUUID();
    // Saved first, so that no account in the log is ever without its credentials.
    await this.credentials.save(tenantId, id, wayIn);
    const { skipped, ...connection } = await this.explore(tenantId, id, wayIn, consented).catch(
      async (error: unknown) => {
        await this.credentials.abandon(tenantId, id);
        throw error;
      },
    );
    const { reply } = await this.tenants.decide(caller, (tenant) =>
      asMember(tenant, actor, 'manage_connections', () => addConnection(tenant, connection)),
    );
    if (reply instanceof Refusal) {
      await this.credentials.abandon(tenantId, id);
      throw new RefusalError(reply);
    }
    await this.credentials.remove(tenantId, reply.replacedIds);
    await this.credentials.confirm(tenantId, id);
    const authorisedBy = 'id' in actor ? actor.id : undefined;
    return { authorisedBy, ...reply.connection, skipped };
  }

  /** Revokes nothing at the platform, where that would also end the customer's other tokens. */
  async disconnect(caller: Caller, id: string): Promise<void> {
    await this.credentials.reviewLater(caller.tenantId, id);
    await this.tenants.command(caller, (tenant) =>
      asMember(tenant, caller.actor, 'manage_connections', () => removeConnection(tenant, id)),
    );
    await this.credentials.remove(caller.tenantId, [id]);
  }

  private async explore(
    tenantId: string,
    id: string,
    { platform, sandbox, isRoster }: WayIn,
    consented: TokenSet | undefined,
  ): Promise<Connected> {
    if (consented) {
      const { tokens } = await this.grants.of(tenantId, id);
      await tokens.get(MAIN_SLOT, () => Promise.resolve(consented));
    }
    const discovery = await this.discover(tenantId, { id, platform });
    if (discovery.accounts.length === 0) throw new RefusalError(noAccounts(discovery));
    const accounts = discovery.accounts.map((account) => ({
      ...account,
      id: `${platform}:${account.externalId}`,
    }));
    return {
      id,
      platform,
      sandbox,
      ...(isRoster && { isRoster }),
      accounts,
      skipped: discovery.skipped,
    };
  }
}
