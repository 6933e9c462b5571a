import { Injectable, Logger } from '@nestjs/common';
import type { Decision } from '#libs/kernel';
import { Tenants } from '#libs/tenant';
import type { AdAccount } from '../port/account.js';
import type { AccountClient, Discovery } from '../port/platform.js';
import { type ConnectionTokens, isDeadGrant } from './connection-tokens.js';
import { markAlive, markDead } from './connections.rules.js';
import type { ConnectionEvent } from './connections.slice.js';

// These may answer without asking the platform, so their success proves nothing.
const MAY_ANSWER_UNASKED = new Set<PropertyKey>([
  'amountUnits',
  'listKeywords',
  'readFunds',
  'rehearse',
] satisfies (keyof AccountClient)[]);

/** Records in the log when a grant dies, and when it works again. */
@Injectable()
export class GrantHealth {
  private readonly logger = new Logger('Connections');

  constructor(private readonly tenants: Tenants<object>) {}

  /** The same client, with the outcome of each read noted. */
  watch(
    tenantId: string,
    account: AdAccount,
    tokens: ConnectionTokens,
    client: AccountClient,
  ): AccountClient {
    const whole = { connectionId: account.connectionId };
    const own = { ...whole, accountId: account.id };
    let mayBeMarked = account.needsReconnect === true;

    const watched = async (name: PropertyKey, read: () => Promise<unknown>): Promise<unknown> => {
      const useBefore = tokens.lastUse;
      try {
        const result = await tokens.withNewest(read);
        if (mayBeMarked && tokens.lastUse !== useBefore && !MAY_ANSWER_UNASKED.has(name)) {
          mayBeMarked = false;
          const parts = tokens.usedMainSlot ? [whole, own] : [own];
          await this.record(tenantId, (tenant) => markAlive(tenant, parts));
        }
        return result;
      } catch (error) {
        const part = tokens.usedMainSlot ? whole : own;
        if (isDeadGrant(error)) await this.record(tenantId, (tenant) => markDead(tenant, part));
        throw error;
      }
    };

    return new Proxy(client, {
      get(target, name): unknown {
        const member: unknown = Reflect.get(target, name);
        if (typeof member !== 'function') return member;
        const method = member.bind(target) as (...args: unknown[]) => Promise<unknown>;
        // A write is never repeated. If its token is dead, the read before its next try says so.
        if (name === 'send') return method;
        return (...args: unknown[]) => watched(name, () => method(...args));
      },
    });
  }

  /** Listing accounts takes the main token, so its outcome is the whole connection's. */
  async watchDiscovery(
    tenantId: string,
    connectionId: string,
    discovering: Promise<Discovery>,
  ): Promise<Discovery> {
    const whole = { connectionId };
    try {
      const discovery = await discovering;
      await this.record(tenantId, (tenant) => markAlive(tenant, [whole]));
      return discovery;
    } catch (error) {
      if (isDeadGrant(error)) await this.record(tenantId, (tenant) => markDead(tenant, whole));
      throw error;
    }
  }

  /** The caller is owed the read's own outcome, and the next read will try this again. */
  private async record(
    tenantId: string,
    rule: (tenant: object) => Decision<ConnectionEvent>,
  ): Promise<void> {
    const caller = { tenantId, actor: { type: 'system' }, cause: 'platform' } as const;
    await this.tenants.decide(caller, rule).catch((error: unknown) => {
      this.logger.error({ msg: "A connection's status could not be recorded", tenantId, error });
    });
  }
}
